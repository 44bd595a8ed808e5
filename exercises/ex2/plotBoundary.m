function plotBoundary(points, y, theta, degree)
  % plotBoundary(points, y, theta, degree) draws both classes, and where the model is undecided.

  plot(points(y, 1), points(y, 2), 'g+', points(~y, 1), points(~y, 2), 'ro', 'MarkerSize', 4);
  [a, b] = meshgrid(linspace(-1, 1, 60));
  scores = reshape(polynomialTerms([a(:), b(:)], degree) * theta, size(a));
  hold on;
  contour(a, b, scores, [0, 0], 'k', 'LineWidth', 1.5);
  hold off;
  axis([-1, 1, -1, 1]);
  xlabel('Water'); ylabel('Warmth');
end
