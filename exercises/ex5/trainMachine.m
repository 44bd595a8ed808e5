function [score, support] = trainMachine(X, y, C, kernel)
  % [score, support] = trainMachine(X, y, C, kernel) fits a support vector machine to labels
  % -1 and 1. C is the price of an example on the wrong side of the margin.
  % sign(score(points)) classifies new rows. support marks the examples that score depends on.

  % The dual problem: minimise alpha' * Q * alpha / 2 - sum(alpha), with each alpha from 0 to C.
  % Adding 1 to the kernel acts as a constant feature, whose weight is the intercept.
  Q = (y * y') .* (kernel(X, X) + 1);
  alpha = zeros(size(y));
  slope = -ones(size(y));
  curvature = diag(Q);

  % Find where each alpha would go if it moved alone, and move the one that would go farthest.
  for step = 1:20000
    moves = min(max(alpha - slope ./ curvature, 0), C) - alpha;
    [largest, i] = max(abs(moves));
    if largest < 1e-5
      break;
    end
    alpha(i) = alpha(i) + moves(i);
    slope = slope + moves(i) * Q(:, i);
  end
  if largest >= 1e-5
    warning('trainMachine: stopped early; a smaller C settles sooner');
  end

  support = alpha > 1e-8;
  vectors = X(support, :);
  weights = alpha(support) .* y(support);
  score = @(points) (kernel(points, vectors) + 1) * weights;
end
