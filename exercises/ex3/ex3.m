% A neural network with one hidden layer: which arm of a spiral is a point on?

clear; close all;
rng(3);

%% The data
% Three arms wind round each other, so no straight line separates them.
m = 450;
labels = randi(3, m, 1);
radius = 0.2 + 1.8 * rand(m, 1);
turn = 2 * pi * labels / 3 + 2 * radius + 0.35 * randn(m, 1);
X = radius .* [cos(turn), sin(turn)];
Y = labels == 1:3;  % a column for each class
train = 1:300;
held = 301:m;

%% The network
% The weights start at random. If they were all equal, every hidden unit would learn the same.
hidden = 12;
net = struct('W1', randn(2, hidden), 'b1', zeros(1, hidden), ...
             'W2', 0.1 * randn(hidden, 3), 'b2', zeros(1, 3));
cost = @(net) backpropagate(net, X(train, :), Y(train, :), 0.05);

%% Check the gradient before trusting it
if gradientError(cost, net) < 1e-7
  disp('Backpropagation agrees with the measured slopes.');
else
  error('Backpropagation disagrees with the measured slopes.');
end

%% Training
alpha = 0.4;
history = zeros(2000, 1);
for step = 1:length(history)
  [history(step), grad] = cost(net);
  for field = fieldnames(net)'
    net.(field{1}) = net.(field{1}) - alpha * grad.(field{1});
  end
  if step == 1 || mod(step, 500) == 0
    fprintf('Step %4d: cost %.3f\n', step, history(step));
  end
end

%% How well does it do?
[~, guesses] = max(forward(net, X), [], 2);
right = guesses == labels;
fprintf('Right in training: %.1f%%\n', 100 * mean(right(train)));
fprintf('Right on held-out: %.1f%%\n', 100 * mean(right(held)));
disp('Held-out points, by true arm (rows) and guessed arm (columns):');
disp(accumarray([labels(held), guesses(held)], 1, [3, 3]));

figure;
plot(history, 'LineWidth', 1.5);
xlabel('Step'); ylabel('Cost');

ticks = linspace(-2.2, 2.2, 150);
[a, b] = meshgrid(ticks);
[~, regions] = max(forward(net, [a(:), b(:)]), [], 2);
figure;
imagesc(ticks, ticks, reshape(regions, size(a)));
colormap([1, 0.85, 0.85; 0.85, 1, 0.85; 0.85, 0.85, 1]);
axis xy;
hold on;
styles = {'ro', 'g^', 'bs'};
for arm = 1:3
  plot(X(labels == arm, 1), X(labels == arm, 2), styles{arm}, 'MarkerSize', 4);
end
hold off;
title('The arm that the network gives each place');
