% Collaborative filtering, with the gradient found film by film and user by user.
rng(13);
films = 200; users = 150; features = 5;
Y = randn(films, features) * randn(features, users);
R = rand(films, users) < 0.2;
X = 0.1 * randn(films, features);
Theta = 0.1 * randn(users, features);
lambda = 0.5;
alpha = 0.005;
for iter = 1:300
  X_grad = zeros(size(X));
  Theta_grad = zeros(size(Theta));
  for i = 1:films
    idx = find(R(i, :) == 1);
    X_grad(i, :) = (X(i, :) * Theta(idx, :)' - Y(i, idx)) * Theta(idx, :) + lambda * X(i, :);
  end
  for j = 1:users
    idx = find(R(:, j) == 1);
    Theta_grad(j, :) = (X(idx, :) * Theta(j, :)' - Y(idx, j))' * X(idx, :) + lambda * Theta(j, :);
  end
  X = X - alpha * X_grad;
  Theta = Theta - alpha * Theta_grad;
  if mod(iter, 50) == 0
    fprintf('iteration %d: cost %.2f\n', iter, sum(sum(((X * Theta' - Y) .* R) .^ 2)) / 2);
  end
end
