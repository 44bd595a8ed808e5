global shared
x = 1; table = zeros (3, 40); names = {"a", "bc"}; z = 1i; a_rather_long_name = "text";
who
whos
whos t*
found = who ("-regexp", "^[xz]$")
details = whos ("table")
display (x), display (x + 1)
