% A number times its conjugate is exactly real.
for n = [3 5000]
  z = sqrt (1:n)' + i * cbrt (2:n+1)';
  disp ([isreal(z .* conj (z)), isreal(conj (single (z)) .* z), isreal(z' * z), isreal((z * z(2)')(2))])
  disp (any (z .* conj (z) < 0))
end
disp (isreal (diag (z(1:3)) * conj (z(1:3))))
1 ./ imag ([1+i, complex(-1, 0)] .* [2+i, complex(-1, 0)])
