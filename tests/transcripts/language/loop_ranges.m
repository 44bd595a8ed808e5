warning('off', 'all');
for k = 1:NaN, disp(k), end
for k = -0:1, disp(1 / k), end
for k = 0:0.1:0.3, end, disp(k == 0.3)
for k = 10:-3:0, printf('%d ', k); end, printf('\n');
for k = 1:Inf, if k > 2, break; end, end, disp(k)
for k = 1:0, end, disp(size(k))
for k = zeros(1, 2, 0), end, disp(size(k))
for i = 1:3, for x = 0:0.5:i - 2, printf('%g ', x); end, for c = 'ab', printf(c); end, end, printf('\n');
f = @(s, t = 2 * s) t; disp([f(1) f(1, 5)])
p = 0; n = -0; for k = 1:3, signs = 1 ./ [min(p, n) max(n, p) min([p n])]; end, disp(signs)
