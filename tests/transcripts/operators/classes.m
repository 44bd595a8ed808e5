% The class, rounding and saturation of results.
a = int8 (100) + int8 (100), b = uint8 (3) - 5, c = int32 (7) / 2, d = int32 (-7) / 2
e = int8 (5) / 0, f = int8 (0) / int8 (0), g = -int8 (-128), h = uint8 ([10 200]) * 1.5
int64 (9007199254740992) + 1
intmax ("uint64") - 1
int64 (3) ^ 39
intmax ("int64") == 2 ^ 63
int8 (2) .^ [-1 2 7], 2 .^ int8 ([3 7])
disp (class (single (1) + 1)), disp (class (true + true)), disp (class ("a" + 1))
disp (class (single (1) * int16 (2))), disp (class (-true))
single (0.1) == 0.1
"abc" == "abd", "abc" - "a"
