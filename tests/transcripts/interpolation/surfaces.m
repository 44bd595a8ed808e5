% Interpolation on grids and between scattered points.
show = @(x) printf('%s: %s\n', mat2str(size(x)), sprintf('%.5f ', round(double(x) * 1e7) / 1e7 + 0));
for method = {'linear', 'nearest', 'cubic', 'pchip', 'spline'}
  show(interp2(magic(4), [1.5 3.7 0], [1.2; 3.9], method{1}))
end
show(interp2([1 2; 3 5])), show(interp2(3:-1:1, 1:3, magic(3), [1.2 9], [1.7 1], 'linear', -1))
show(interp3(reshape(1:27, 3, 3, 3) .^ 2, [1.5 2], [1.2 2 3], 2.2)), show(interpn(magic(3), [1.5 2.5], [1.2; 2]))
for method = {'linear', 'nearest', 'v4'}
  show(griddata([0 1 0 1.2], [0 0 1 1], [1 2 3 5], [0.2 2], [0.1; 0.6], method{1}))
end
