% Built-ins that consult a class's own methods.
g = grid3 (1);
disp ([rows(g), columns(g), ndims(g), isscalar(g), isvector(g), isrow(g), iscolumn(g), issquare(g)])
disp ([isequal({g}, {grid3(-1)}), isequal(struct ("a", g), struct ("a", grid3 (2)))])
disp (values ([g, 5]))
save kept.txt g
load kept.txt
disp (values (g))
f = lend (Keeper ());
disp (f (Keeper ()))
