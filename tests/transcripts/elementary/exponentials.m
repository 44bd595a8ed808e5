sqrt([4 -9]), log([1 -1]), log2(-8), log10(-100), log1p(-2), exp(1i), sqrt(int8(4)), sqrt(4 * eye(2))
printf('%.15g ', expm1(1e-20), log1p(1e-20), cbrt(-27), nthroot([3125 -32], 5), nthroot(8, -3)); printf('\n');
[f, e] = log2([10 0 -3])
pow2([1 -1]), pow2(3, 2.7), nextpow2([0 1000 1024 0.3])
gamma([0.5 5 0 -1 -1.5]), gammaln([1000 -1]), gammaln(-0.5)
erf([0 1]), erfc(3), erfcx(100), erfinv(0.5), erfcinv(0.5), erfi(1), dawson(1), erf(1 + 1i)
try, sqrt('a'); catch err, disp(err.message); end
try, realsqrt(-1); catch err, disp(err.message); end
try, reallog(-1); catch err, disp(err.message); end
try, realpow(-1, 0.5); catch err, disp(err.message); end
try, nthroot(-8, 2); catch err, disp(err.message); end
try, gamma(1i); catch err, disp(err.message); end
