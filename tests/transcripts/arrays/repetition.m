repmat([1 2], 2), repmat('ab', 1, 2), repmat('ab', 2, 1), repmat({1}, 1, 2)
size(repmat([1 2], [2 1], 3)), size(repmat('ab', 1, 0)), size(repmat(struct('a', 1), 2, 3))
repmat(sparse([1 0]), 2, 1)
repelem([7 8 9], [1 0 3]), repelem([1 2; 3 4], 1, [2 1]), repelem([1; 2], 2), repelems('xyz', [3 1; 2 1])
try, repelem([1 2], [1 2 3]); catch err, disp(err.message); end
try, repelem(eye(2), 2); catch err, disp(err.message); end
