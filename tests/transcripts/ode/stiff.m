% Stiff and implicit equations.
show = @(x) printf('%s: %s\n', mat2str(size(x)), sprintf('%.5f ', round(double(x) * 1e7) / 1e7 + 0));
rates = @(t, y) [-0.04*y(1) + 1e4*y(2)*y(3); 0.04*y(1) - 1e4*y(2)*y(3) - 3e7*y(2)^2; sum(y) - 1];
options = odeset('Mass', diag([1 1 0]), 'RelTol', 1e-7, 'AbsTol', 1e-11, 'InitialSlope', [-0.04; 0.04; 0]);
[t, y] = ode15s(rates, [0 1 100], [1; 0; 0], odeset(options, 'MStateDependence', 'none'));
printf('%.4f ', t, y); disp('')
f = @(t, y, yp) [yp(1) + y(1); y(1) + y(2) - 1];
[y0, yp0] = decic(f, 0, [2; 0], [1; 0], [0; 0], [0; 0]); show([y0 yp0])
[t, y] = ode15i(f, [0 1 2], y0, [-2; 2], odeset('RelTol', 1e-8, 'AbsTol', 1e-8)); printf('%.4f ', y); disp('')
[x, state, message] = lsode(@(x, t) [x(2); -x(1)], [0 1], [0 1 2], 0.5); show(x), show(state), disp(message)
lsode_options('rel tol', 1e-4); disp(lsode_options('relative tolerance'))
[x, slope] = dassl(@(x, xdot, t) [xdot(1) + x(1); sum(x) - 1], [2; -1], [-2; 2], [0 1 2], 0.5);
printf('%.4f ', x, slope); disp('')
printf('%.4f ', dassl({@(x, xdot, t) xdot + x, @(x, xdot, t, c) 1 + c}, 1, -1, [0 -1])); disp('')
