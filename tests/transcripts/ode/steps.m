% The one-step solvers take Octave's steps.
show = @(x) printf('%s: %s\n', mat2str(size(x)), sprintf('%.5f ', round(double(x) * 1e7) / 1e7 + 0));
f = @(t, y) [y(2); (1 - y(1)^2) * y(2) - y(1)];
for solver = {@ode45, @ode23, @ode23s}
  [t, y] = solver{1}(f, [0 7], [2 0]); show([numel(t) t(2) t(end - 1) y(end, :)])
  [t, y] = solver{1}(f, 0:-0.25:-1, [2 0], odeset('RelTol', 1e-5)); show([t y])
end
solution = ode45(f, [0 0.6], [2 0], odeset('Stats', 'on'));
show(solution.x), disp(solution.solver), disp(solution.stats.nsteps)
[t, y] = ode45(@(t, y) -1, [0 2], 1, odeset('NonNegative', 1, 'InitialStep', 0.3, 'Refine', 1));
show(y')
try, [t, y] = ode45(f, [1 1], [2 0]); catch e, disp(e.message), end
