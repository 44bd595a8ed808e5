function errors = fitErrors(train, validation, degree, lambda)
  % errors = fitErrors(train, validation, degree, lambda) fits a curve to train alone, and gives
  % its error on both sets, as a row. Each set has a row [x, y] for each example.

  curve = fitCurve(train(:, 1), train(:, 2), degree, lambda);
  errors = [curveError(curve, train), curveError(curve, validation)];
end
