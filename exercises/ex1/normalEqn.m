function theta = normalEqn(X, y)
  % theta = normalEqn(X, y) solves X' * X * theta = X' * y, where the slope of the cost is zero.
  % pinv gives an answer even when one column of X repeats another.

  theta = pinv(X' * X) * (X' * y);
end
