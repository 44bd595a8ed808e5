diag([1 2]), diag([1 2], -1), diag([1 2], 2, 3), diag(int8([1 2])), diag(magic(3), 1), diag([])
diag(sparse([1 2]))
A = reshape(1:6, 2, 3);
tril(A), triu(A, 1), tril(A, -1), triu(A, 'pack')', tril(true(2)), full(triu(sparse(A), 2))
blkdiag(1, [2 3], zeros(1, 0))
try, diag(ones(2, 2, 2)); catch err, disp(err.message); end
try, diag(eye(2), 2, 2); catch err, disp(err.message); end
try, tril(ones(2, 2, 2)); catch err, disp(err.message); end
