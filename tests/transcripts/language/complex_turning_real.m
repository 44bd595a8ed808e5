% A factor that is complex on some turns and real on others keeps the sign of a zero.
factors = [1i 2 3];
total = true;
for i = 1:3
  for j = 1:3
    total *= factors(i);
    printf('%g %g\n', real(total), imag(total));
  end
end
