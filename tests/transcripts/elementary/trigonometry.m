for name = strsplit('sin cos tan sec csc cot sinh cosh tanh sech csch coth atan acot asinh acsch')
  printf('%s %.10f %.10f\n', name{1}, feval(name{1}, [0.5 -2]));
end
for name = strsplit('asin acos asec acsc acosh atanh asech acoth asind acosd')
  z = feval(name{1}, [0.5 2 -2]);
  printf('%s', name{1}); printf(' %.6f%+.6fi', [real(z); imag(z)] + 0); printf('\n');
end
sind([0 30 180 270]), cosd([60 90 180]), tand([45 90 180]), sind(180), cosd(90), sinpi([1 0.5]), cospi([0.5 1])
atan2([1 -1], [-1; 0]), atan2d(1, -1), hypot(3, [4 0], 12), deg2rad(180), rad2deg(single(pi))
[theta, r] = cart2pol([1 0], 1)
[x, y, z] = pol2cart([pi / 3, 2, 5])
[theta, phi, r] = cart2sph(1, 2, 2)
[x, y, z] = sph2cart(theta, phi, r); printf('%.10f ', x, y, z); printf('\n');
try, atan2(1i, 1); catch err, disp(err.message); end
try, cart2pol([1 2], [1; 2]); catch err, disp(err.message); end
