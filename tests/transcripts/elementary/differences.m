diff([1 4 9 16]), diff([1 4 9 16], 2), diff([1 2; 4 8], 1, 2), diff(1), diff(zeros(1, 0)), diff(uint8([3 1]))
trapz([1 2 4]), trapz([0 1 3], [1 2 4]), trapz([1 2; 3 4], 2), cumtrapz(0.5, [1 2 4])
gradient([1 4 9], [0 1 3]), gradient(@(x) x .^ 2, [1 2], 0.5)
[dx, dy] = gradient([1 4; 9 20; 1 1], 2, [0 1 3])
del2([1 4 9 20], [0 1 3 7]), del2(magic(4), 1, 2)
[x, y] = meshgrid(0:2, [0 2]);
divergence(x, y, x .* y, y .^ 2)
[c, v] = curl(x, y, -y, x .^ 2)
[tf, step] = isuniform(0:0.1:1)
try, diff([1 2], -1); catch err, disp(err.message); end
try, diff([1 2], 1, 3); catch err, disp(err.message); end
try, trapz([1 2], [1 2 3]); catch err, disp(err.message); end
