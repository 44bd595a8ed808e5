% Square, oblong and singular systems.
show = @(x) disp (round (x * 1e4) / 1e4 + 0);
warning ("off", "Octave:singular-matrix");
show ([1 2; 3 4] \ [5; 6]), show ([5 6] / [1 2; 3 4]), show ([2 1; 1 3] \ [1 0; 0 1])
show ([1 1; 1 2; 1 3] \ [1; 2; 2]), show ([1 2 3] \ 14), show ([1 2; 2 4] \ [1; 2])
inv ([1 2; 2 4]), inv (diag ([1 0])), size (zeros (0, 2) \ zeros (0, 3))
show (pinv ([1 2; 2 4])), show (inv ([1 2i; 3 4])), show (det (magic (3))), show (rcond ([1 2; 3 4]))
show (linsolve ([1 2; 9 4], [5; 8], struct ("UT", true))), rref (magic (4)), rank (magic (4))
show (null ([1 2 3])), show (orth ([1 2; 2 4])), show (sylvester ([1 2; 3 4], [5 6; 7 8], eye (2)))
