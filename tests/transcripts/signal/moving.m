% Functions of a moving window.
show = @(x) printf('%s: %s\n', mat2str(size(x)), sprintf('%.5f ', round(double(x) * 1e7) / 1e7 + 0));
for ends = {'shrink', 'discard', 'fill', 'same', 'periodic', 7}
  show(movfun(@sum, [1 2 4 8 16], 4, 'Endpoints', ends{1}))
end
show(movfun(@(x) [min(x), max(x)], magic(3), 3, 'dim', 2)), show(movfun(@max, [1 NaN 3 4 5], 3))
show(movfun(@sum, [1 NaN NaN NaN 5], 3, 'nancond', 'omitnan', 'nanval', 7))
show(movfun(@sum, 1:5, 3, 'SamplePoints', [1 2 4 7 8]))
[slices, centres, early, late] = movslice(6, [1 2]); show(slices), show(centres), show([early late])
