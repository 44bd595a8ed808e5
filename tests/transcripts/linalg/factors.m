% Decompositions, with Octave's signs and order.
show = @(varargin) cellfun (@(x) disp (round (full (x) * 1e4) / 1e4 + 0), varargin);
A = [1 2; 3 4; 5 7]; S = [2 1 3; 1 2 1; 3 1 5];
[U, D, V] = svd (A); show (U, D, V)
[U, D, V] = svd (A', "econ"); show (U, D, V)
[Q, R, p] = qr (A, 0); show (Q, R, p)
[L, U, P] = lu (magic (3)); show (L, U, P)
[V, D] = eig (S); show (V, D)
[V, D, W] = eig ([1 2; -3 1]); show (V, D, W)
[V, D] = eig ([1 2; 3 4], [3 8; 8 3]); show (V, D)
[U, T] = schur (magic (3)); show (U, T)
[P, H] = hess (magic (3)); show (P, H)
[D, B] = balance ([1 100 0; 0.01 1 0; 1 1 1]); show (D, B)
[R, p] = chol ([1 2; 2 1]); show (R, p, chol (S), chol (S, "lower"), cholinv (S))
show (cholupdate (chol (S), [1; 0; 1]), expm ([0 1; -1 0]), sqrtm (S), logm (S), givens (3, 4))
