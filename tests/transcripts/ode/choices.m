% The options of lsode that choose its method and its Jacobian.
1;
function slope = chain(x, t)
  global latest
  latest = max(latest, t);
  slope = 100 * ([1; x(1:end-1)] - x);
end
function matrix = partials(x, t)
  global asked
  asked = true;
  matrix = 100 * (diag([1 1], -1) - eye(3));
end
global asked latest
lsode_options('lower jacobian subdiagonals', 1);
for method = {'stiff', 'adams'}
  for kind = {'full', 'banded', 'diagonal'}
    lsode_options('integration method', method{1});
    lsode_options('jacobian type', kind{1});
    asked = false; latest = 0;
    x = lsode({@chain, @partials}, [0; 0; 0], [0 0.02 0.02 5], 5);
    printf('%s %s: %d %d', method{1}, kind{1}, asked, latest <= 5);
    printf(' %.5f', x); disp('')
  end
end
printf('%.5f\n', lsode(@(x, t) x, 1, [0 -1]));
try, lsode(@(x, t) error('mine:id', 'stop'), 1, [0 1]); catch, disp('stopped'), end
