a = 2;
printf ("%g\n", -a^2, 2^-1^2, 2^3^2, !a == 0, 1:2 + 1, -a', 2^!0, 1 | 0 & 0, 1./2, 1..^2);
printf ("%g\n", 1_000, 1d2, 0x1F, 0b101, 0xFFs8, double ("\x41\101\q"));
printf ("%s\n", class (0x001F), class (0b101s16));
b = c = a++;
printf ("%g\n", a, b, c, [a ++a], [1 - 2, 1 -2, 1 != 2 !3]);
a++
++a
while (a -= 2) > 0 disp (a), end
if a disp (1), else disp two, end
