% fminunc visits Octave's points and stops where it does.
show = @(x) printf('%s: %s\n', mat2str(size(x)), sprintf('%.5f ', round(double(x) * 1e7) / 1e7 + 0));
function [J, gradient] = cost(theta, X, y)
  h = 1 ./ (1 + exp(-X * theta));
  J = -mean(y .* log(h) + (1 - y) .* log(1 - h));
  gradient = X' * (h - y) / numel(y);
end
k = (1:40)';
X = [ones(40, 1), 50 + 30 * sin(k), 60 + 25 * cos(3 * k)];
y = X * [-11; 0.1; 0.1] + 2 * sin(7 * k) > 0;
for extra = {{}, {'MaxIter', 5}, {'TolFun', 1e-3}, {'TolX', 1e-2}, {'MaxFunEvals', 9}}
  options = optimset('GradObj', 'on', extra{1}{:});
  [theta, J, info, output] = fminunc(@(t) cost(t, X, y), zeros(3, 1), options);
  printf('%.3f ', theta); printf('%.6f %d %d %d\n', J, info, output.iterations, output.funcCount);
end
show(round(1e3 * fminunc(@(x) (x(1) - 1)^2 + (x(2) + 2)^2, [0 0])))
try, fminunc(@(x) NaN, 1, optimset('FunValCheck', 'on')); catch e, disp(e.identifier), end
