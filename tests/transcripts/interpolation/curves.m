% Interpolation along one dimension, and piecewise polynomials.
show = @(x) printf('%s: %s\n', mat2str(size(x)), sprintf('%.5f ', round(double(x) * 1e7) / 1e7 + 0));
at = [0 1 1.5 2.5 4 5];
for method = {'linear', 'nearest', 'previous', 'next', 'pchip', 'spline'}
  show(interp1([1 2 3 4], [1 4 9 3], at, method{1}))
  show(interp1([4 3 2 1], [1 4 9 3], at, method{1}, 'extrap'))
end
show(interp1(1:3, [1 4 9; 2 2 3]', [1.5 7], 'linear', 0)), show(interp1([1 4 9], 1.5))
show(interp1([1 2 2 3], [1 4 9 2], 2)), show(interp1([1 2 2 3], [1 4 9 2], 2, 'left'))
pp = spline([1 2 4 5], [0 1 3 2 7 1]); show(pp.coefs)
show(ppval(ppder(pp), [1 5])), show(ppval(ppint(pp), 5)), show(ppjumps(mkpp(1:4, 1:6)))
show(spline([1 2 4], [1 3 2; 1 1 2], [1.5 2.5])), show(pchip(1:4, [0 0 1 1], [1.5 2.25]))
show(ppval(mkpp(1:3, 1:12, 2), [1.5 2.5; 4 0])), show(interpft([1 2 4 3], 6))
show(splinefit(1:10, sin(1:10), [1 4 7 10], 'periodic', true, 'order', 2).coefs)
