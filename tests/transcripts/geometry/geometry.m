% Triangulations, hulls and polygons.
show = @(x) printf('%s: %s\n', mat2str(size(x)), sprintf('%.5f ', round(double(x) * 1e7) / 1e7 + 0));
x = [0 3 1 4 2 5 1.5]; y = [0 1 3 4 2 0 1];
T = delaunay(x, y); show(sort(T, 2)), show(tsearch(x, y, T, [1; 9], [1.2; 9]))
[ring, area] = convhull(x, y); show(ring), show([area polyarea(x(ring), y(ring))])
[facets, volume] = convhulln([0 0 0; eye(3); 0.1 0.1 0.1]); show(facets), show(volume)
[inside, on] = inpolygon([0 0.5 1 2], [0 0.5 0.5 2], [0 1 1 0], [0 0 1 1]); show([inside; on])
[index, distance] = dsearchn([x' y'], [2.9 1; 9 9]); show([index distance])
show(sortrows(voronoin([x' y']))), show(rectint([0 0 1 1; 0 0 2 2], [0.5 0.5 1 1])), show(rotz(30))
