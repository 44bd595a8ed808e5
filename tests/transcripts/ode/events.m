% Events and output functions.
show = @(x) printf('%s: %s\n', mat2str(size(x)), sprintf('%.5f ', round(double(x) * 1e7) / 1e7 + 0));
function [value, terminal, direction] = heights(t, y)
  value = [y(1); y(2)]; terminal = [1; 0]; direction = [-1; 0];
end
function stop = watch(t, y, flag)
  printf('%s %s %s\n', flag, mat2str(t, 4), mat2str(y, 9));
  stop = isempty(flag) && t(end) > 0.4;
end
fall = @(t, y) [y(2); -9.81];
[t, y, te, ye, ie] = ode45(fall, [0 10], [1 5], odeset('Events', @heights));
show(t(end)), show(te), show(ye), show(ie)
solution = ode23(fall, [0 10], [1 5], odeset('Events', @heights)); show(solution.xe), show(solution.ye)
options = odeset('OutputFcn', @watch, 'OutputSel', 2, 'InitialStep', 0.25, 'MaxStep', 0.25);
[t, y] = ode45(fall, [0 1], [1 5], options); show(t')
