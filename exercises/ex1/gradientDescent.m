function [theta, J_history] = gradientDescent(X, y, theta, alpha, num_iters)
  % [theta, J_history] = gradientDescent(X, y, theta, alpha, num_iters) walks downhill on the cost.
  % Each step is alpha times the slope. J_history(k) is the cost after step k.

  J_history = zeros(num_iters, 1);
  for k = 1:num_iters
    slope = X' * (X * theta - y) / length(y);
    theta = theta - alpha * slope;
    J_history(k) = computeCost(X, y, theta);
  end
end
