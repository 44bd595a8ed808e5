% A linear support vector machine, trained one example at a time.
rng(11);
m = 2000;
n = 20;
X = randn(m, n);
y = sign(X * randn(n, 1) + 0.8 * randn(m, 1));
w = zeros(n, 1);
b = 0;
lambda = 0.01;
t = 0;
losses = [];
for epoch = 1:100
  for i = randperm(m)
    t = t + 1;
    eta = 1 / (lambda * (t + 100));
    xi = X(i, :)';
    if y(i) * (dot(w, xi) + b) < 1
      w = (1 - eta * lambda) * w + eta * y(i) * xi;
      b = b + eta * y(i);
    else
      w = (1 - eta * lambda) * w;
    end
  end
  losses = [losses, lambda / 2 * (w' * w) + mean(max(0, 1 - y .* (X * w + b)))];
end
fprintf('loss %.4f -> %.4f, accuracy %.1f%%\n', losses(1), losses(end), 100 * mean(sign(X * w + b) == y));
