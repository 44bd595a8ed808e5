% Arguments at the edge of what a function takes.
disp (gradient ([1 4 9 16], 1+2i))
disp (del2 ((1:5) .^ 3, 1i))
disp (size (diag ([4 1; 1 3], 1e12)))
disp (size (polyeig ([])))
disp (size (fractdiff (zeros (1, 0), 0.5)))
disp (size (gls (3, zeros (1, 0), 2)))
disp (size (krylov (magic (3), [1; 0; 0], 1e12)))
disp (size (cast (ones (2, 2, 2), "like", sparse (1))))
disp (eomday ([2000; 2001], 1:3))
disp (abs (randp (1e19) / 1e19 - 1) < 1e-6)
for attempt = {@() spline([], []), @() error("a:b", ["ab"; "cd"])}
  try, attempt{1} (); catch failure, disp (failure.message); end
end

% A cell literal that holds a cell is a value like any other.
inner = {1};
outer = {inner, 2};
copy = outer;
copy{end + 1} = 3;
copy{1}{1} = 4;
outer(end) = [];
outer{3} = 5
copy
