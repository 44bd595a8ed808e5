function J = curveError(curve, examples)
  % J = curveError(curve, examples) is the mean squared error on rows [x, y].
  % It leaves out the penalty, which guides the fit but is no part of how wrong the fit is.

  J = mean((curve(examples(:, 1)) - examples(:, 2)) .^ 2);
end
