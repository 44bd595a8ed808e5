function plotMargin(X, y, score, support)
  % plotMargin(X, y, score, support) draws both classes, with a ring round each support vector.
  % The solid line is the boundary, and the dashed lines are the edges of the margin.

  plot(X(y > 0, 1), X(y > 0, 2), 'b+', X(y < 0, 1), X(y < 0, 2), 'rx');
  hold on;
  plot(X(support, 1), X(support, 2), 'ko', 'MarkerSize', 10);
  [a, b] = meshgrid(linspace(-2.2, 2.2, 70), linspace(-1.6, 1.6, 70));
  scores = reshape(score([a(:), b(:)]), size(a));
  contour(a, b, scores, [0, 0], 'k-', 'LineWidth', 1.5);
  contour(a, b, scores, [-1, 1], 'k--');
  hold off;
end
