% A write through one name never shows through another.
1;
function x = poke(x)
  x(1) = -1;
end
function r = relay(x)
  y = x; y(2) = -2; r = [x y];
end
function bump_global()
  global g
  g(1) += 1;
end
a = [1 2 3] + 0; poke(a); relay(a), a
b = a; b += 1; a
t = a'; t(1) = 9; a
f = a(:); a(1) = 7; f'
c = {a}; c{1}(2) = 0; a
c{2} = c; c{1} = 5; c{2}{1}
s.v = a; u = s; u.v(3) = 0; s.v
p = struct('v', {a, a}); q = p; q(2).v(1) = 0; p(2).v
r = p(1); r.v(1) = 0; p(1).v
h = @() a; a(1) = 100; h()
grown = []; for k = 1:20, grown(end + 1) = k; if k == 10, kept = grown; end, end
kept(end + 1) = 0; grown(11), kept(11)
for k = 1:5, grown(end) = []; end, saved = grown; grown(end) = []; grown(end + 2) = 1; [saved(end) grown(end - 1:end)]
rows = zeros(0, 2); for k = 1:6, rows(end + 1, :) = [k -k]; early{k} = rows; end, early{3}, rows(:)'
global g
g = [1 2]; copy = g; bump_global(); [g copy]
for k = 1:3, z = zeros(1, 2); z(1) += k; all_of{k} = z; end, [all_of{:}]
% Large temporaries are written over, but never what a name can still see.
big = ones(100); same = @(x) x; box = {big + 0}; rec.big = big + 0;
y = same(big) + 1; y = box{1} * 2; y = 2 ./ rec.big; y = big' - 1; y = big(:, :) .* (big + 1); y = (big + 1) / 2 - big;
for k = 1:2, y = same(big) + box{1} - rec.big; end
disp([sum(big(:)) sum(box{1}(:)) sum(rec.big(:)) sum(y(:)) sum(sum((big + 0) * (big + 0)))])
