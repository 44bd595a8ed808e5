accumarray([1; 3; 1], [10 20 30])', accumarray([1 1; 2 2; 1 1], 1), accumarray({[1 2], [2 1]}, [5 6])
accumarray([1; 3], [1 2], [1 4], [], NaN), accumarray([1; 3; 1], [1 2 3], [], @mean)'
accumarray([1; 3; 1; 1], [1 2 3 0], [], @max)', accumarray([1; 3], [1 2], [], @min)'
accumarray([1; 3; 1], [1 2 3], [], @(x) {x'})
accumarray([1 2; 1 2], [1 2], [], [], 0, true)
accumdim([1 3 1], [1 2; 3 4; 5 6]), accumdim([1 3], [1 2; 3 4], 2, 4, @max, 9)
bsxfun(@minus, [1 2; 3 4], [1 2]), bsxfun(@(a, b) 10 * a + b, [1; 2], [1 2 3]), bsxfun(@times, eye(2), [1 2])
try, accumarray([0; 1], 1); catch err, disp(err.message); end
try, accumarray([1; 2], [1 2 3]); catch err, disp(err.message); end
try, accumarray([1; 3], 1, [2 1]); catch err, disp(err.message); end
try, bsxfun(@plus, [1 2], [1 2 3]); catch err, disp(err.message); end
