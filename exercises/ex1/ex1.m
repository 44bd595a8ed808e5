% Linear regression with one feature: how much energy does a solar farm make from a day's sunshine?

clear; close all;

%% A first function
% Each function is in the file of its name, beside this script.
disp('warmUpExercise gives');
disp(warmUpExercise());

%% The data
folder = fileparts(mfilename('fullpath'));  % where this script is, whatever the current folder
data = load(fullfile(folder, 'ex1data1.txt'));
sunshine = data(:, 1);
y = data(:, 2);
m = length(y);
fprintf('%d days, with %.2f to %.2f hours of sunshine\n', m, min(sunshine), max(sunshine));
plotData(sunshine, y);

%% The cost of a line
% The model is theta(1) + theta(2) * sunshine. A column of ones turns that into X * theta.
X = [ones(m, 1), sunshine];
fprintf('Cost of theta = [0; 0]: %.4f\n', computeCost(X, y, [0; 0]));
fprintf('Cost of theta = [1; 2]: %.4f\n', computeCost(X, y, [1; 2]));

%% Gradient descent
alpha = 0.02;  % try 0.04: each step then overshoots, and the cost grows
[theta, J_history] = gradientDescent(X, y, [0; 0], alpha, 2000);
for k = [1, 10, 100, 2000]
  fprintf('Cost after step %4d: %.4f\n', k, J_history(k));
end
fprintf('Gradient descent: energy = %.4f + %.4f * sunshine\n', theta);
fprintf('Normal equation:  energy = %.4f + %.4f * sunshine\n', normalEqn(X, y));

ends = [0; 14];
hold on;
plot(ends, [ones(2, 1), ends] * theta, 'b-', 'LineWidth', 1.5);
legend('Days', 'Fitted line', 'Location', 'northwest');
hold off;

%% Predictions
for hours = [4, 10]
  fprintf('%2d hours of sunshine should give %.2f MWh\n', hours, [1, hours] * theta);
end

%% The shape of the cost
% It is a long, narrow bowl. Descent drops quickly to the valley floor, then creeps along it.
[intercepts, slopes] = meshgrid(linspace(-7, 13, 40), linspace(-0.5, 3.5, 40));
costs = arrayfun(@(a, b) computeCost(X, y, [a; b]), intercepts, slopes);

figure;
surf(intercepts, slopes, costs);
xlabel('\theta_1'); ylabel('\theta_2'); zlabel('Cost');

figure;
contour(intercepts, slopes, costs, logspace(0.2, 2.4, 12));
hold on;
plot(theta(1), theta(2), 'rx', 'MarkerSize', 10, 'LineWidth', 2);
hold off;
xlabel('\theta_1'); ylabel('\theta_2');
title('Lines of equal cost, and where descent ended');
