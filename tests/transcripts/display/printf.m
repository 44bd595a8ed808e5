show = @(text) disp (["<" text ">"]);
show (sprintf ("%d|", 1, 1.5, 1e10, 1e20, -Inf, NaN, NA))
show (sprintf ("%d|", [0.5 1.5])), show (sprintf ("%5.1f|%-4d|%+.2e|", pi, 3, 1000))
show (sprintf ("%d and %d.", 1, 2, 3)), show (sprintf ("a%sb")), show (sprintf ("a%db%sc", [], []))
show (sprintf ("%s|", "ab", [65 66], 1.5)), show (sprintf ("%d|%s|", "abc")), show (sprintf ("%c|", "ab", 1000))
show (sprintf ("%*d|%.*f", 4, 7, 2, pi)), show (sprintf ("%#x|%#o|%04X|%.3d|%x", 255, 8, 171, -5, -1))
show (sprintf ("%x,", [10 255])), show (sprintf ("%d|%u", intmin ("int64"), intmax ("uint64")))
show (sprintf ('a\tb\x41\101%%')), show (sprintf ("a\\tb")), show (sprintf ("%05f|%+d", Inf, NaN))
show (sprintf ("%d %d;", [1 2; 3 4], true, int8 (6)))
size (sprintf ("%s", ""))
count = fprintf ("abc\n")
try, sprintf ("%y", 1), catch failure, disp (failure.message), end
try, sprintf ("%d", {1}), catch failure, disp (failure.message), end
