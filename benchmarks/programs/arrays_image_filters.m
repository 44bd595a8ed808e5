% Cleaning noisy colour frames: a blur, edges and a low-pass filter in the frequency domain.
rng(17);
n = 512;
[x, y] = meshgrid(linspace(-1, 1, n));
scene = cat(3, x.^2 + y.^2 < 0.5, abs(x) < 0.3, sin(12 * y) > 0);
g = exp(-(-4:4) .^ 2 / 8);
blur = g' * g / sum(g)^2;
sobel = [1 0 -1; 2 0 -2; 1 0 -1];
low_pass = sqrt(x.^2 + y.^2) < 0.2;
for frame = 1:24
  noisy = uint8(60 + 130 * scene + 25 * randn(n, n, 3));
  grey = 0.299 * double(noisy(:, :, 1)) + 0.587 * double(noisy(:, :, 2)) + 0.114 * double(noisy(:, :, 3));
  smooth = conv2(grey, blur, 'same');
  edges = sqrt(conv2(smooth, sobel, 'valid') .^ 2 + conv2(smooth, sobel', 'valid') .^ 2) > 40;
  filtered = real(ifft2(ifftshift(fftshift(fft2(grey)) .* low_pass)));
  counts = histc(filtered(:), 0:32:256);
  if mod(frame, 8) == 0
    fprintf('frame %2d: edges %.4f, spread %.2f, fullest bin %.3f\n', ...
            frame, mean(edges(:)), std(filtered(:)), max(counts) / n^2);
  end
end
