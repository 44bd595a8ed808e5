function curve = fitCurve(x, y, degree, lambda)
  % curve = fitCurve(x, y, degree, lambda) fits a polynomial to the columns x and y by least
  % squares, with a penalty of lambda on the square of each coefficient but the constant.
  % The result is a function: curve(x) predicts y.

  % The penalty acts as extra examples, each asking for one coefficient to be zero.
  penalty = sqrt(lambda) * diag([0, ones(1, degree)]);
  theta = [x .^ (0:degree); penalty] \ [y; zeros(degree + 1, 1)];
  curve = @(x) x .^ (0:degree) * theta;
end
