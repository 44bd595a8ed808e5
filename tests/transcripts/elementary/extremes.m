A = [3 NaN 1; 3 NaN 7];
[m, k] = max(A)
[m, k] = min(A, [], 2)
max(A, 2), max(NaN, 1), min([1 2], [0; 3]), max([]), max(zeros(0, 3)), max('ab'), max([true false])
max(int8(1), 2.7), max(int8(1), int16(300)), max(-3, 2i)
[m, k] = max([1i -1 1])
[m, k] = cummax([NaN 1 NaN 0 5])
cummin([3 1; 2 4])
[m, k] = max(sparse([-1 0 4; -2 3 0; -5 0 4])); disp([full(m); k])
[m, k] = min(sparse([1 0 4; 2 3 0]), [], 2); disp([full(m) k])
max(sparse([1 -1]), 0), max(sparse([0 1i; 2i 0]))
rescale([2 4 10]), rescale([2 4 10], -1, 1, 'inputmax', 6)
try, max({1}); catch err, disp(err.message); end
try, max([1 2], [1 2 3]); catch err, disp(err.message); end
try, max([1 2], [], 0); catch err, disp(err.message); end
