x = [-2.5 -0.4 0.5 2.5];
for f = {@floor, @ceil, @fix, @round, @roundb, @sign, @abs, @arg}
  printf('%g ', f{1}(x), arrayfun(f{1}, x)); printf('\n');
end
z = -1.5 + 2i;
disp([real(z), imag(z), abs(z)]), conj(z), sign(z), floor(z)
abs(int8(-128)), abs('a'), abs(-eye(2)), abs(sparse([0 -1]))
v = [1 Inf NaN NA];
disp([isnan(v); isinf(v); isfinite(v); isna(v); isna(single(v))]), signbit([-0 0])
try, abs({1}); catch err, disp(err.message); end
try, isnan(struct()); catch err, disp(err.message); end
