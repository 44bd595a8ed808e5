A = [1 2; 3 4];
sum(A), sum(A, 2), sum(A, 3), sum(A > 1), sum([]), sum(zeros(0, 3)), prod([]), prod(A, 2), sumsq([1i 2])
sum(int8([100 100 -100])), sum(int8([100 100 -100]), 'native'), class(sum(single(A), 'double'))
printf('%.17g\n', sum(1 ./ (1:1000)), sum([1e20 1 -1e20]), sum([1e20 1 -1e20], 'extra'));
cumsum(A), cumprod(A, 2), cumsum([true true]), cumsum(int8([100 100 -100]), 'native')
any([0 0; 0 1]), all([1 1; 0 1], 2), any([NaN 0]), all([NaN 1]), any([]), all([]), any(ones(1, 1, 2))
S = sparse([1 0; 2 3]);
sum(S), prod(S), all(S, 2), full(cumsum(S))
try, sum({1}); catch err, disp(err.message); end
try, sum(1, 0); catch err, disp(err.message); end
try, sum(1, 'foo'); catch err, disp(err.message); end
