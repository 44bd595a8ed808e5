% Quantiles of a distribution: Newton's method on an integral found by Simpson's rule.
1;
function area = simpson(f, a, b, n)
  if nargin < 4
    n = 200;
  end
  h = (b - a) / n;
  area = f(a) + f(b);
  for k = 1:n-1
    if mod(k, 2) == 1
      area = area + 4 * f(a + k * h);
    else
      area = area + 2 * f(a + k * h);
    end
  end
  area = area * h / 3;
end

function [x, iterations] = newton(f, df, x, tol)
  for iterations = 1:50
    step = feval(f, x) / feval(df, x);
    x = x - step;
    if abs(step) < tol
      return
    end
  end
  error('newton: no convergence');
end

levels = 0.505:0.005:0.995;
for sigma = [0.5 1 2]
  density = @(t) exp(-t.^2 / (2 * sigma^2)) / (sigma * sqrt(2 * pi));
  q = zeros(size(levels));
  for k = 1:numel(levels)
    q(k) = newton(@(x) 0.5 + simpson(density, 0, x) - levels(k), density, 0.1, 1e-8);
  end
  fprintf('sigma %.1f: 75%% below %.4f, 99%% below %.4f\n', sigma, q(50), q(98));
end
