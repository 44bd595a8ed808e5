for mode = {"shorte", "longg", "shorteng", "bank", "rat", "hex", "native-bit", "+", "free"}
  format (mode{1});
  a = pi, b = [0 -12.5], c = 1 - 2.5i, d = int8 ([-5 0 10]), e = 1:3
end
format long uppercase compact
a = 1e-20
[name, spacing, letters] = format ()
try, format short nonsense, catch failure, disp (failure.message), end
format ()
output_precision (3);
a = [pi 100]
fixed_point_format (true);
a = [1000.5 2]
function show_roughly (x)
  output_precision (2, "local");
  disp (x)
end
show_roughly (pi), disp (pi)
