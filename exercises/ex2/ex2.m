% Logistic regression: will a seed sprout, given its water and warmth?

clear; close all;
rng(2);

%% The data
% Both features run from -1 to 1. Seeds do best near one spot, and luck plays a part.
points = 2 * rand(600, 2) - 1;
sprouted = rand(600, 1) < sigmoid(5 - 7 * sum((points - [0.35, 0.3]) .^ 2, 2));
train = 1:100;
held = 101:600;  % kept out of training, to judge the model on seeds it has not seen
y = sprouted(train);
fprintf('%d of %d training seeds sprouted\n', sum(y), length(y));

%% The cost
% With theta = 0 every seed gets probability one half, so the cost is log(2).
[J, grad] = logisticCost(zeros(3, 1), polynomialTerms(points(train, :), 1), y, 0);
fprintf('At theta = 0: cost %.4f, gradient [%.4f; %.4f; %.4f]\n\n', J, grad);

%% Four models
% fminunc chooses its own steps. 'GradObj' tells it that our function also gives the gradient.
% Degree 1 can only draw a straight line. Degree 6 can bend, and lambda says how reluctantly.
options = optimset('GradObj', 'on', 'MaxIter', 1000, 'TolFun', 1e-10, 'TolX', 1e-10);
degrees = [1, 6, 6, 6];
lambdas = [0, 0.0001, 0.1, 100];

figure;
disp('Degree  lambda   Cost  Right in training  Right on held-out');
for k = 1:4
  X = polynomialTerms(points, degrees(k));
  cost = @(theta) logisticCost(theta, X(train, :), y, lambdas(k));
  [theta, J] = fminunc(cost, zeros(size(X, 2), 1), options);

  right = (sigmoid(X * theta) >= 0.5) == sprouted;
  fprintf('%6d %7g %6.3f %17.1f%% %17.1f%%\n', ...
          degrees(k), lambdas(k), J, 100 * mean(right(train)), 100 * mean(right(held)));

  subplot(2, 2, k);
  plotBoundary(points(train, :), y, theta, degrees(k));
  title(sprintf('Degree %d, \\lambda = %g', degrees(k), lambdas(k)));
end
