% Diagonal and permutation matrices keep their form where they can.
D = diag ([2 4]); P = eye (2)(:, [2 1]);
D * 2, D + D, D \ D, D ^ -1, D + 1, D * [Inf 1; 1 1], diag ([1 0]) \ [1; 1]
P * P, P', P * [1 2; 3 4], inv (D), det (P)
