% Poisson's equation on a square: a sparse matrix filled entry by entry, then conjugate gradients.
n = 60;
h = 1 / (n + 1);
A = sparse(n^2, n^2);
for j = 1:n
  for i = 1:n
    k = i + (j - 1) * n;
    A(k, k) = 4;
    if i > 1, A(k, k - 1) = -1; end
    if i < n, A(k, k + 1) = -1; end
    if j > 1, A(k, k - n) = -1; end
    if j < n, A(k, k + n) = -1; end
  end
end
u = A \ (h^2 * ones(n^2, 1));
fprintf('coarse: %d entries, peak %.5f\n', nnz(A), max(u));

n = 200;
h = 1 / (n + 1);
e = ones(n, 1);
T = spdiags([-e 2*e -e], -1:1, n, n);
A = kron(speye(n), T) + kron(T, speye(n));
b = h^2 * ones(n^2, 1);
u = zeros(size(b));
r = b;
p = r;
while norm(r) > 1e-8 * norm(b)
  Ap = A * p;
  before = r' * r;
  alpha = before / (p' * Ap);
  u = u + alpha * p;
  r = r - alpha * Ap;
  p = r + (r' * r) / before * p;
end
fprintf('fine: peak %.5f, by backslash %.5f\n', max(u), max(A \ b));
