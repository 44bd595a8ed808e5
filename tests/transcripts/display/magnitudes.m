for mode = {"short", "long"}
  format (mode{1});
  for power = [-99 -3 -2 -1 0 2 3 4 6 7 15 16 100]
    x = 1.2345678 * 10 ^ power;
    disp (x), disp ([x, -1.5]), disp ([x, NaN]), disp (x + 2.5i), disp ([x + 2.5i; 1])
    disp (10 ^ power), disp ([10 ^ power, 1])
  end
end
format
a = single ([1.5 1e4]), b = NA, c = [1e4 NaN], d = complex (1, -0), e = complex (NaN, 1)
f = int8 ([-128 5]), g = int16 ([-3 200]), h = 0:0.5:2, k = 0:5e5:1e6
