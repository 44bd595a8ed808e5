% Fitting, evaluating, factoring and dividing polynomials.
show = @(x) printf('%s: %s\n', mat2str(size(x)), sprintf('%.5f ', round(double(x) * 1e7) / 1e7 + 0));
[p, s] = polyfit(1:5, [1 4 9 17 24], 2); show(p), show([s.df s.normr]), show(s.C)
[y, dy] = polyval(p, [1 2], s); show([y dy])
[p, ~, mu] = polyfit(1:4, [1 4 9 17], 2); show(polyval(p, [2 3; 4 5], [], mu))
show(polyfit(0:5, (0:5) .^ 2 + 5, logical([1 0 1 0]))), show(polyvalm([1 2 3], [1 2; 3 4]))
show(roots([0 1 -3 2 0])), show(roots([])), show(poly([1 2; 3 4])), show(poly([1 + i, 1 - i]))
[q, r] = deconv([1; 5; 7], [1 2]); show(q), show(r)
[q, d] = polyder([1 1], [2 4 2]); show(q), show(d), show(polyint([3 2], 1))
[r, p, k, e] = residue([1 1 1], [1 -5 8 -4]); show([r p e]), show(k)
[b, a] = residue(r, p, [1 0]); show(b), show(a)
show(polygcd([1 3 2], [2 4])), show(polyaffine([1 2 3], [1 2])), show(compan([2 4 6]))
polyout([3 -2 1.5], 'x')
