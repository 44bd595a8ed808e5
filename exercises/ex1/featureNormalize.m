function [X_norm, mu, sigma] = featureNormalize(X)
  % [X_norm, mu, sigma] = featureNormalize(X) gives each column mean 0 and standard deviation 1.
  % Keep mu and sigma: a new example x must be scaled the same way, as (x - mu) ./ sigma.

  mu = mean(X, 1);
  sigma = std(X, 0, 1);
  sigma(sigma == 0) = 1;  % a constant column has no spread to divide by
  X_norm = (X - mu) ./ sigma;
end
