function J = computeCost(X, y, theta)
  % J = computeCost(X, y, theta) is half the mean squared error of X * theta as a guess at y.
  % X has a row for each example, and any number of columns.

  errors = X * theta - y;
  J = errors' * errors / (2 * length(y));
end
