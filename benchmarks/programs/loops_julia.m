% A Julia set in complex arithmetic, one pixel at a time.
c = -0.4 + 0.6i;
xs = linspace(-1.5, 1.5, 200);
ys = linspace(-1, 1, 140);
picture = zeros(length(ys), length(xs));
for row = 1:length(ys)
  for col = 1:length(xs)
    z = xs(col) + 1i * ys(row);
    count = 0;
    while abs(z) < 2 && count < 60
      z = z^2 + c;
      count = count + 1;
    end
    picture(row, col) = count;
  end
end
fprintf('mean escape time %.2f, inside %.3f\n', mean(picture(:)), mean(picture(:) == 60));
