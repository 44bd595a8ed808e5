% Anomaly detection: learn what a healthy pump looks like, and raise an alarm at anything else.

clear; close all;
rng(7);

%% The data
% A healthy pump draws more current when it moves more water. In a faulty one, the two part company.
pumps = @(flow, excess) [flow, 2 + 0.2 * flow + excess + 0.3 * randn(size(flow))];
healthy = pumps(50 + 8 * randn(400, 1), 0);

% Faults are too rare to learn from, but a few known ones are enough to set the alarm.
faulty = (1:200)' <= 12;
excess = faulty .* sign(randn(200, 1)) .* (1.5 + rand(200, 1));
checked = pumps(50 + 8 * randn(200, 1), excess);

mu = mean(healthy);
Sigma = cov(healthy);
fprintf('Healthy pumps: mean flow %.2f, mean current %.2f, correlation %.3f\n\n', ...
        mu, corr(healthy(:, 1), healthy(:, 2)));

%% Two models
% The first looks at each feature alone. It misses a fault whose flow and current are both
% ordinary, and odd only together. The second knows that they rise and fall together.
names = {'Separate features', 'Full covariance'};
covariances = {diag(diag(Sigma)), Sigma};
[flow, current] = meshgrid(linspace(15, 85, 100), linspace(5, 19, 100));

disp('Model              Threshold     F1  Caught  Missed  False alarms');
for k = 1:2
  L = logDensity(checked, mu, covariances{k});
  [threshold, F1] = chooseThreshold(L, faulty);
  alarm = L < threshold;
  fprintf('%-18s %9.2f %6.3f %7d %7d %13d\n', names{k}, threshold, F1, ...
          sum(alarm & faulty), sum(~alarm & faulty), sum(alarm & ~faulty));

  figure;
  plot(checked(~faulty, 1), checked(~faulty, 2), 'b.', checked(faulty, 1), checked(faulty, 2), 'rx');
  hold on;
  levels = reshape(logDensity([flow(:), current(:)], mu, covariances{k}), size(flow));
  contour(flow, current, levels, [threshold, threshold], 'k');
  hold off;
  xlabel('Flow (litres a minute)'); ylabel('Current (A)');
  legend('Healthy', 'Faulty', 'Location', 'northwest');
  title([names{k}, ': the alarm rings outside the line']);
end
