% Linear regression with several features: what is a second-hand car worth?

clear; close all;

%% The data
folder = fileparts(mfilename('fullpath'));  % where this script is, whatever the current folder
data = load(fullfile(folder, 'ex1data2.txt'));
features = data(:, 1:2);
y = data(:, 3);
m = length(y);
fprintf('The first 5 of %d cars:\n', m);
fprintf('%8d km %3d years %7d\n', data(1:5, :)');

%% Scaling
% Distances are thousands of times larger than ages, so no one step size suits both.
[scaled, mu, sigma] = featureNormalize(features);
fprintf('Distance: mean %.2f, standard deviation %.2f\n', mu(1), sigma(1));
fprintf('Age:      mean %.2f, standard deviation %.2f\n', mu(2), sigma(2));
X = [ones(m, 1), scaled];

%% Choosing the step size
% Take the largest alpha for which the cost still falls at every step.
figure;
for alpha = [0.01, 0.1, 0.5]
  [~, J_history] = gradientDescent(X, y, zeros(3, 1), alpha, 50);
  fprintf('alpha = %.2f: cost %.3e after 50 steps\n', alpha, J_history(end));
  semilogy(J_history, 'LineWidth', 1.5);
  hold on;
end
hold off;
xlabel('Step'); ylabel('Cost');
legend('\alpha = 0.01', '\alpha = 0.1', '\alpha = 0.5', 'Location', 'east');

%% Two ways to one answer
% The thetas differ, because only descent works on scaled features. The predictions agree.
car = [70000, 5];
fprintf('A car with %d km, %d years old:\n', car);

theta = gradientDescent(X, y, zeros(3, 1), 0.5, 400);
fprintf('Gradient descent: theta = [%.2f; %.2f; %.2f], price %.0f\n', ...
        theta, [1, (car - mu) ./ sigma] * theta);

theta = normalEqn([ones(m, 1), features], y);
fprintf('Normal equation:  theta = [%.0f; %.4f; %.0f], price %.0f\n', theta, [1, car] * theta);
