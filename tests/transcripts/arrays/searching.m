find([0 5 0 7]), find([0 1; 1 1]), find([0 0]), find(zeros(2)), find(0), find([])
find([0 5 0 7] > 1, 1), find([1 5 0 7], 2, 'last'), find([0; 0], 1)
[r, c, v] = find(int8([0 2; 3 0]))
[r, c, v] = find(sparse([0 2 3]))
disp([nnz([1 NaN 0]), nnz(speye(4))])
lookup([10 20 30], [5 20 25 35]), lookup([30 20 10], [5 20 35]), lookup([10 20 30], [5 35], 'lr')
lookup([10 20 30], [20 25], 'm'), lookup({'a', 'c'}, 'b'), lookup([10 20 30], 20)
merge([true false true], [1 2 3], 0), merge(false, 1, 'no')
[n, bin] = histc([1 2 2.5 3 4 NaN], 1:3)
histc([1 2; 3 3], 1:3)
try, find(1, 1, 'middle'); catch err, disp(err.message); end
try, lookup(1:2, 1, 'mb'); catch err, disp(err.message); end
try, merge([1 0], [1 2 3], 2); catch err, disp(err.message); end
