% One number, a few and many take different methods.
y = [0, 1e-300, 1e-17, -1e-10, 0.5, 0.9, 0.95, 1 - 1e-10, 1, -1, 2, 1.5, NaN];
printf('%.7g %.7g\n', [arrayfun(@erfinv, y); arrayfun(@erfcinv, y)]);
for copies = [1 20 200]
  printf('%.7g ', erfinv(repmat(y, copies, 1))(end, :), erfcinv(repmat(y, copies, 1))(end, :));
  printf('\n');
end
u = linspace(-1, 1, 2001);
disp(nnz(arrayfun(@erf, erfinv(u)) != u) < 400)
