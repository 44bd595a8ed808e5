% Gaussian elimination with partial pivoting, by row operations.
rng(4);
n = 450;
A = randn(n);
b = A * (1:n)';
M = [A b];
swaps = 0;
for k = 1:n-1
  [~, p] = max(abs(M(k:n, k)));
  p = p + k - 1;
  if p ~= k
    M([k p], :) = M([p k], :);
    swaps = swaps + 1;
  end
  for i = k+1:n
    factor = M(i, k) / M(k, k);
    M(i, k:end) = M(i, k:end) - factor * M(k, k:end);
  end
end
x = zeros(n, 1);
for i = n:-1:1
  x(i) = (M(i, end) - M(i, i+1:n) * x(i+1:n)) / M(i, i);
end
fprintf('%d swaps, x(1) = %.4f, x(end) = %.4f\n', swaps, x(1), x(end));
