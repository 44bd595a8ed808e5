function L = logDensity(X, mu, Sigma)
  % L = logDensity(X, mu, Sigma) is the logarithm of the Gaussian density at each row of X,
  % for the mean mu, a row, and the covariance matrix Sigma. Lower means stranger.

  offsets = X - mu;
  squared_distances = sum((offsets / Sigma) .* offsets, 2);
  L = -(squared_distances + log(det(2 * pi * Sigma))) / 2;
end
