function [J, grad] = logisticCost(theta, X, y, lambda)
  % [J, grad] = logisticCost(theta, X, y, lambda) is the mean log loss on labels 0 and 1, and its
  % gradient. lambda sets the penalty on large weights, which spares the intercept theta(1).

  m = length(y);
  z = X * theta;
  weights = [0; theta(2:end)];

  % This is -y .* log(p) - (1 - y) .* log(1 - p), in a form that never takes log(0).
  losses = max(z, 0) - y .* z + log1p(exp(-abs(z)));

  J = (sum(losses) + lambda / 2 * (weights' * weights)) / m;
  grad = (X' * (sigmoid(z) - y) + lambda * weights) / m;
end
