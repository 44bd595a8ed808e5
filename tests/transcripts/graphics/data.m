warning ("off", "all");
set (0, "defaultfigurevisible", "off");
function show (count, name, varargin)
  results = cell (1, count);
  [results{:}] = feval (name, varargin{:});
  for r = results, printf ("%s %s\n", name, mat2str (round (r{1}(:, :) * 1e6) / 1e6 + 0, 5)); end
end
show (2, "hist", [1 2 2 3 7], 3);
show (2, "hist", [1 2 2 3 7]', [1 2.5 3]);
show (2, "hist", [1 2; 2 3; 7 NaN], 3, 1);
show (2, "hist", [2 2 2], 4);
show (2, "hist", [1 Inf 3 -Inf], 2);
show (2, "hist", 0:4, 4);
show (2, "bar", [1 3], [2 5; 1 1], 0.5);
show (2, "barh", [1 3], [2 5]);
show (2, "bar", [1 2], [1 2], "histc");
show (2, "stairs", [1 3 4]);
show (2, "rose", [1 2 2.1], 4);
show (2, "rose", [1 2 2.1], [1 2 3]);
show (2, "contourc", [1 2 3; 2 5 4; 1 2 2], [2.5 4.5]);
show (2, "contourc", [8 1 6; 3 5 7; 4 9 2], 2);
show (1, "contourc", [0 1 4], [2 3 7], [8 1 6; 3 5 7; 4 9 2], [5 5]);
show (1, "contourc", peaks (7), [-1 1]);
show (1, "contour", [8 1 6; 3 5 7; 4 9 2], [2 4]);
show (3, "sphere", 2);
show (3, "cylinder", [1 2], 3);
show (3, "ellipsoid", 1, 2, 3, 1, 2, 3, 2);
show (3, "peaks", 3);
show (3, "surfnorm", [1 2; 3 5]);
show (2, "gplot", [0 1; 1 0], [0 0; 2 3]);
show (1, "smooth3", reshape (1:8, 2, 2, 2));
disp (stream2 ([1 2; 1 2], [1 1; 2 2], ones (2), zeros (2), 1, 1.5, [0.25 10]){1})
