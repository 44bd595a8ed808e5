function X = polynomialTerms(points, degree)
  % X = polynomialTerms(points, degree) expands each row [a, b] into 1, a, b, a^2, a*b, b^2, ...

  X = [];
  for total = 0:degree
    X = [X, points(:, 1) .^ (total:-1:0) .* points(:, 2) .^ (0:total)];
  end
end
