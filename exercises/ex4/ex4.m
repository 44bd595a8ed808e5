% Bias and variance: is a model too stiff for its data, or too free?

clear; close all;
rng(4);

%% The data
% A wave, plus noise of variance 0.09. On new examples, no model can expect a smaller error.
x = 2 * rand(600, 1) - 1;
examples = [x, sin(4 * x) + 0.3 * randn(600, 1)];
pool = examples(1:200, :);
train = pool(1:20, :);              % to fit the coefficients
validation = examples(201:400, :);  % to choose the degree and lambda
unseen = examples(401:600, :);      % to judge the final choice, once

%% The degree
% Bias: both errors are high. Variance: the training error is low, and the other is not.
disp('Degree  Training  Validation');
for degree = [1, 3, 5, 7, 10]
  fprintf('%6d %9.3f %11.3f\n', degree, fitErrors(train, validation, degree, 0));
end

%% Learning curves
% More examples cure variance. They do nothing for bias.
sizes = [20, 30, 50, 100, 200];
degrees = [1, 10];
figure;
for panel = 1:2
  errors = zeros(length(sizes), 2);
  for k = 1:length(sizes)
    errors(k, :) = fitErrors(pool(1:sizes(k), :), validation, degrees(panel), 0);
  end
  fprintf('\nDegree %d\nExamples  Training  Validation\n', degrees(panel));
  fprintf('%8d %9.3f %11.3f\n', [sizes', errors]');

  subplot(1, 2, panel);
  plot(sizes, errors, 'o-');
  ylim([0, 1]);
  xlabel('Examples'); ylabel('Error');
  title(sprintf('Degree %d', degrees(panel)));
  legend('Training', 'Validation');
end

%% The penalty
% With no more examples to be had, keep degree 10 and let lambda trade variance for bias.
lambdas = 10 .^ (-6:1)';
errors = zeros(length(lambdas), 2);
for k = 1:length(lambdas)
  errors(k, :) = fitErrors(train, validation, 10, lambdas(k));
end
fprintf('\n  lambda  Training  Validation\n');
fprintf('%8g %9.3f %11.3f\n', [lambdas, errors]');

[~, best] = min(errors(:, 2));
stiff = fitCurve(train(:, 1), train(:, 2), 1, 0);
free = fitCurve(train(:, 1), train(:, 2), 10, 0);
chosen = fitCurve(train(:, 1), train(:, 2), 10, lambdas(best));
fprintf('\nlambda = %g is best. Its error on unseen examples is %.3f\n', ...
        lambdas(best), curveError(chosen, unseen));

along = linspace(-1, 1, 200)';
figure;
plot(train(:, 1), train(:, 2), 'ko', along, [stiff(along), free(along), chosen(along)]);
axis([-1, 1, -2, 3]);
xlabel('x'); ylabel('y');
legend('Training examples', 'Degree 1', 'Degree 10', 'Degree 10, best \lambda', 'Location', 'north');
