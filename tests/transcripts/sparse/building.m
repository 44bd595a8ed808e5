% Making sparse matrices, and the form of results.
S = sparse ([1 2 2], [1 3 3], [10 20 30])
sparse ([1 1], [1 1], [1 2], 2, 2, "unique"), speye (2), spones (S), nonzeros (S)
T = spdiags (ones (4, 1) * [-1 2 -1], -1:1, 4, 4); full (T)
[B, d] = spdiags (T)
disp (cellfun (@issparse, {T + 1, T + T, T * 2, T .* ones(4), T * ones(4), T \ T, T == 1, T .^ 0, eye(4) + T}))
T(2, :) = 0; T(5, 5) = 7; T([1 3], [1 3]) += 1; T(:, 2) = []; full (T)
spfun (@(x) x + 1, S), speye (2) * NaN
