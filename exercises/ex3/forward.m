function [P, H] = forward(net, X)
  % [P, H] = forward(net, X) runs the network on each row of X.
  % H holds the hidden units' values. P(i, c) is the probability that example i is in class c.

  H = tanh(X * net.W1 + net.b1);
  scores = H * net.W2 + net.b2;
  P = exp(scores - max(scores, [], 2));  % the shift prevents overflow, and cancels below
  P = P ./ sum(P, 2);
end
