x = [7 -7 0.3 6 Inf];
for y = [3 -3 0.1 0]
  printf('%g ', mod(x, y), rem(x, y), arrayfun(@(a) mod(a, y), x), arrayfun(@(a) rem(a, y), x)); printf('\n');
end
mod(int8([-7 7]), 3), rem(int8([-7 7]), 3), mod(uint8(5), uint8(0)), mod(1:4, [2; 3]), mod(single(5.5), 2)
for mode = {'floor', 'ceil', 'round'}
  disp(idivide(int32([7 -7]), int32(2), mode{1}))
end
try, mod(1i, 2); catch err, disp(err.message); end
try, mod(int8(1), int16(2)); catch err, disp(err.message); end
try, mod([1 2], [1 2 3]); catch err, disp(err.message); end
try, idivide(1, 2); catch err, disp(err.message); end
