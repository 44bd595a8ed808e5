% Zeros and minima without derivatives, and systems of equations.
show = @(x) printf('%s: %s\n', mat2str(size(x)), sprintf('%.5f ', round(double(x) * 1e7) / 1e7 + 0));
[x, ~, info, output] = fzero(@(x) x^3 - 2*x - 5, [0 3]); show([x info output.iterations])
show(fzero(@(x) x^2 - 2, 1)), show(fzero(@(x) x^2 - 2, [0 2], optimset('TolX', 0.01)))
[~, ~, info] = fzero(@(x) 1 / (x - pi), [3 4], optimset('Display', 'off')); show(info)
try, fzero(@(x) x^2 + 1, [1 2]); catch e, disp(e.message), end
[x, value, info, output] = fminbnd(@cos, 1, 6); show([x value info output.funcCount])
[x, value, flag, output] = fminsearch(@(x) (x(1) - 5)^2 + 3 * (x(2) - 8)^2 + x(1) * x(2), [1 2]);
show([x value flag output.iterations output.funcCount])
fminsearch(@(x) (x - 1.3)^2, 3, optimset('Display', 'iter', 'TolX', 0.1, 'TolFun', 0.1));
[x, ~, info, output] = fsolve(@(x) [10 * (x(2) - x(1)^2); 1 - x(1)], [-1.2; 1]);
show([x' info output.iterations output.funcCount])
options = optimset(optimset('tolx', 1), 'maxi', 3)
show(optimget(options, 'TolFun', 7))
