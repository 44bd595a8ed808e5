% Support vector machines: the widest road between two classes, straight and then curved.

clear; close all;
rng(5);

%% The data
% Two noisy crescents that hook into each other.
m = 300;
y = sign(randn(m, 1));
turn = pi * rand(m, 1);
X = y .* [cos(turn) - 0.5, sin(turn) - 0.25] + 0.22 * randn(m, 2);
train = 1:100;
held = 101:m;
percentRight = @(score, part) 100 * mean(sign(score(X(part, :))) == y(part));

%% A straight boundary
% A kernel measures how alike two points are. The plain dot product gives a straight line.
[score, support] = trainMachine(X(train, :), y(train), 1, @(A, B) A * B');
fprintf('Linear kernel: %d support vectors, %.1f%% right in training, %.1f%% on held-out\n\n', ...
        sum(support), percentRight(score, train), percentRight(score, held));
figure;
plotMargin(X(train, :), y(train), score, support);
title('Linear kernel');

%% A curved boundary
% A narrow kernel memorises the examples, and a wide one is nearly straight.
% Choose the width and C by the examples that were held out of training.
best.right = 0;
disp('Width     C  Support vectors  Right in training  Right on held-out');
for width = [0.1, 0.5, 3]
  for C = [0.3, 3]
    [score, support] = trainMachine(X(train, :), y(train), C, @(A, B) radialKernel(A, B, width));
    right = percentRight(score, held);
    fprintf('%5g %5g %16d %17.1f%% %17.1f%%\n', ...
            width, C, sum(support), percentRight(score, train), right);
    if right > best.right
      best = struct('right', right, 'width', width, 'C', C, 'score', score, 'support', support);
    end
  end
end
fprintf('\nBest: width %g and C = %g\n', best.width, best.C);
figure;
plotMargin(X(train, :), y(train), best.score, best.support);
title(sprintf('Radial kernel, width %g, C = %g', best.width, best.C));
