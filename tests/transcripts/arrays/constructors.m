zeros(2), ones(1, 2, 'int8'), zeros(-1, 2), true(1, 2), NaN([1 2]), Inf(1, 2, 'like', single(1))
disp(class(pi('single'))), i(1, 2), NA(1, 2), disp(issparse(zeros(2, 'like', sparse(1))))
eye(2, 3), eye(2, 'logical')
printf('%g ', eps, eps([0 1000 Inf]), eps('single'), realmax('single'), realmin, flintmax); printf('\n');
intmax('uint8'), intmin(int16(1))
printf('%.17g ', linspace(0.1, 0.9, 7)); printf('\n');
linspace([1 2], 3, 3), linspace(0, 1, 1), linspace(0, 1, 0), linspace(-Inf, Inf, 5), logspace(0, pi, 3)
[x, y] = meshgrid(1:2, [5 6 7])
[x, y] = ndgrid(1:2, [5 6 7])
try, zeros(2, 'foo'); catch err, disp(err.message); end
try, Inf(2, 'int8'); catch err, disp(err.message); end
try, intmax('double'); catch err, disp(err.message); end
try, linspace([1 2], [1 2 3]); catch err, disp(err.message); end
try, meshgrid(eye(2)); catch err, disp(err.message); end
