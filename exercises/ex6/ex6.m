% k-means and principal component analysis: finding structure in data that has no labels.

clear; close all;
rng(6);

%% The data
% The power that 300 buildings draw in each hour of a day. Each has a morning, a midday and an
% evening peak, of heights typical of one of four kinds of building. We are not told the kinds.
m = 300;
hours = 0:23;
peaks = exp(-(hours - [7; 13; 20]) .^ 2 / 10);
typical = [3, 1, 4; 1, 5, 1; 1, 3, 5; 5, 3, 1];
kinds = randi(4, m, 1);
X = 1 + (typical(kinds, :) + 0.45 * randn(m, 3)) * peaks + 0.2 * randn(m, 24);

%% How many groups?
% More groups always fit more tightly. Look for the count after which the gain is small.
disp('Groups  Spread');
for count = 1:6
  [~, ~, spread] = bestClusters(X, count, 8);
  fprintf('%6d %7.2f\n', count, spread);
end

% The numbering of groups is arbitrary, so put them in order of their load at 7 o'clock.
[~, centres] = bestClusters(X, 4, 8);
[groups, centres] = kMeans(X, sortrows(centres, find(hours == 7)));
fprintf('\nBuildings, by true kind (rows) and group found (columns):\n');
disp(accumarray([kinds, groups], 1));

figure;
plot(hours, centres', 'LineWidth', 1.5);
xlabel('Hour'); ylabel('Power (kW)');
title('The centres of the four groups');

%% Fewer numbers for each building
% Three peaks made the data, so three components should hold all of it but the noise.
[directions, variances] = principalAxes(X);
centred = X - mean(X);
fprintf('\nComponents  Variance kept  Error when rebuilt\n');
for count = 1:5
  Z = centred * directions(:, 1:count);   % 24 numbers become count numbers
  rebuilt = Z * directions(:, 1:count)';  % and 24 again
  fprintf('%10d %13.1f%% %19.3f\n', count, 100 * sum(variances(1:count)) / sum(variances), ...
          sqrt(mean((rebuilt(:) - centred(:)) .^ 2)));
end

%% A map of 24 dimensions
Z = centred * directions(:, 1:2);
figure;
hold on;
for k = 1:4
  plot(Z(groups == k, 1), Z(groups == k, 2), 'o', 'MarkerSize', 4);
end
hold off;
xlabel('First component'); ylabel('Second component');
title('The buildings, coloured by group');
