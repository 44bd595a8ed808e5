% Products and element-wise chains in loops, at sizes on both sides of each way of computing them.
for m = [1 3 8 13 25 70]
  for n = [1 2 7 33 401]
    A = mod(reshape(1:m * n, m, n), 7) - 3; x = mod((1:n)', 5) - 2; y = mod((1:m)', 3) - 1;
    G = zeros(m, n); total = 0;
    for k = 1:3
      G = G + y * x' - k * A;
      total = total + (1:m) * (A * x) + sum((A' * y) .* x) + sum(sum(G * A')) + sum(G(:) .^ 2);
    end
    printf('%d ', total);
  end
  printf('\n');
end
