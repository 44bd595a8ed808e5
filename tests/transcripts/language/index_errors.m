1;
function t(code)
  try, eval(code); catch e, printf('%s -> [%s] %s\n', code, e.identifier, e.message); end
end
t('v = 1:3; v(0)'); t('v = [1 2 3]; v(5)'); t('v = [1 2 3]; v(1.5)'); t('v = [1 2 3]; v(-1, 1)');
t('v = [1 2 3]; v(1, 1, 2)'); t('[1 2 3](5)'); t('v = [1 2 3]; v(1, 0) = 1'); t('c = {1}; c{3}');
t('s.a = [1 2]; s.a(5)'); t('s.a = 1; s.b'); t('v = [1 2]; v{1}'); t('v = 1; v.a = 1');
t('s = struct("a", {1, 2}); s.a = 1'); t('s = struct("a", {1, 2}); s.a.b'); t('s.a = 1; s(2) = 1');
t('s.a = 1; s(2) = struct("b", 1)'); t('v = 1:3; v(2) = {1}'); t('v = 1:3; v([1 2]) = [1 2 3]');
t('A = ones(2); A(1, :) = [1 2 3]'); t('A = ones(2); A(7) = 1'); t('A = ones(2); A(1, 1) = []');
t('A = ones(2); A(5, :) = []'); t('A = ones(2); A({1})'); t('A = ones(2); A(1i)');
t('v = 1:3; v(1 + 1e-10)'); t('zork += 1'); t('sin(end)'); t('zeros(2.5)'); t('zeros([1 2; 3 4])');
t('w = ones(2, 1); w -= ones(5, 1)'); t('x = []; x(:, :, 2) = ones(2); size(x)');
t('x = ones(2, 3); x([1 4 5]) = []'); t('x = eye(3); x(:, [2 1 3])'); t('[s(1:2).a] = deal(1, 2); [s.a]');
t('x = eye(3); x(1, :), x(:, 1:2), x(2, :), x(1:3, :)'); t('x = eye(2, 3); x(1, :)');
