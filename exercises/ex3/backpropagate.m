function [J, grad] = backpropagate(net, X, Y, lambda)
  % [J, grad] = backpropagate(net, X, Y, lambda) is the cross-entropy cost and its gradient.
  % Y(i, c) is true where example i is in class c. grad has the same fields as net.

  m = size(X, 1);
  [P, H] = forward(net, X);
  penalty = lambda / 2 * (sum(net.W1(:) .^ 2) + sum(net.W2(:) .^ 2));
  J = (penalty - sum(log(P(Y)))) / m;

  % Pass the blame backwards: to the scores, then through W2 and the slope of tanh.
  blame2 = P - Y;
  blame1 = (blame2 * net.W2') .* (1 - H .^ 2);

  grad.W1 = (X' * blame1 + lambda * net.W1) / m;
  grad.b1 = mean(blame1, 1);
  grad.W2 = (H' * blame2 + lambda * net.W2) / m;
  grad.b2 = mean(blame2, 1);
end
