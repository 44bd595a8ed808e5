% Special functions.
show = @(x) printf('%s: %s\n', mat2str(size(x)), sprintf('%.5f ', round(double(x) * 1e7) / 1e7 + 0));
both = @(z) show([real(z); imag(z)]);
show(besselj([0 1], [1; 2])), both(bessely(0, [0 -1])), show(besseli(0, 1000, 1)), show(besselk(0:1, 0))
both(besselh(1, 2, 1)), show([airy(0, -1), airy(3, 1), airy(2, 1, true)])
show([beta(2, 3), betaln(500, 600), betainc(0.3, 2, 3, 'upper'), betaincinv(0.3, 2, 3)])
for tail = {'lower', 'upper', 'scaledlower', 'scaledupper'}
  show(gammainc([0 1 2 9 -2], [0 0 3 2.5 3], tail{1}))
end
show([gammaincinv(0.3, 2), psi(1), psi(2, 2.5), psi(0)]), both(expint([1 -1 1 + i]))
show([sinint(2), cosint(2)]), both(cosint(-2))
[k, e] = ellipke([0 0.5 1]); show([k; e])
[sn, cn, dn] = ellipj(0.5 + i, 0.3); both([sn cn dn])
show(legendre(2, [0 0.5])), show(legendre(3, 0.2, 'sch')), show(legendre(2, 0.5, 'norm'))
try, betainc(2, 1, 1); catch e, disp(e.message), end
