function [directions, variances] = principalAxes(X)
  % [directions, variances] = principalAxes(X) finds the directions, a column each, along which
  % the rows of X vary, and the variance along each. The largest comes first.

  [~, S, directions] = svd(X - mean(X, 1), 'econ');
  variances = diag(S) .^ 2 / (size(X, 1) - 1);

  % A direction and its opposite are equally right. Choose the one whose entries add up positive.
  flipped = sum(directions, 1) < 0;
  directions(:, flipped) = -directions(:, flipped);
end
