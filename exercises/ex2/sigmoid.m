function p = sigmoid(z)
  % p = sigmoid(z) turns each score in z into a probability. A score of 0 gives one half.

  p = 1 ./ (1 + exp(-z));
end
