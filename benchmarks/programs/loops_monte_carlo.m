% The price of a barrier option, by simulating paths of the share.
rng(5);
S0 = 100; K = 105; barrier = 85; r = 0.03; sigma = 0.25; T = 1;
paths = 4000;
steps = 100;
dt = T / steps;
payoffs = zeros(paths, 1);
for p = 1:paths
  S = S0;
  knocked_out = false;
  for t = 1:steps
    S = S * exp((r - 0.5 * sigma^2) * dt + sigma * sqrt(dt) * randn);
    if S < barrier
      knocked_out = true;
      break
    end
  end
  if ~knocked_out
    payoffs(p) = max(S - K, 0);
  end
end
fprintf('price %.3f +/- %.3f\n', exp(-r * T) * mean(payoffs), std(payoffs) / sqrt(paths));
