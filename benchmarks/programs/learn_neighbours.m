% k nearest neighbours, with k chosen on held-out examples.
rng(12);
centres = randn(4, 8);
labels = randi(4, 2000, 1);
points = centres(labels, :) + 1.2 * randn(2000, 8);
train = points(1:1200, :);   train_labels = labels(1:1200);
held = points(1201:end, :);  held_labels = labels(1201:end);
for k = [1 3 5 7 11 15 21 31]
  confusion = zeros(4);
  for i = 1:size(held, 1)
    differences = train - repmat(held(i, :), size(train, 1), 1);
    [~, order] = sort(sqrt(sum(differences .^ 2, 2)));
    guess = mode(train_labels(order(1:k)));
    confusion(held_labels(i), guess) = confusion(held_labels(i), guess) + 1;
  end
  fprintf('k = %2d: accuracy %.4f\n', k, trace(confusion) / sum(confusion(:)));
end
