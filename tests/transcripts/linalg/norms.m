% Norms, products and structure.
A = [1 -2; 3 4];
printf ("%.6g\n", norm (A), norm (A, 1), norm (A, Inf), norm (A, "fro"), norm (A, 3), cond (A), cond (A, 1))
printf ("%.6g\n", norm ([3 4]), norm ([3 4], -Inf), norm ([3 0], 0), norm ([3e200 4e200]), norm ([]))
norm (A, 1, "rows"), vecnorm ([3 5; 4 12]), trace (A), dot ([1 2 3], [4; 5; 6]), dot (A, A, 2)
cross ([1 0 0], [0 1 0]), kron ([1 2], A), tensorprod (A, A, 2, 1)
[isdiag(A), istriu(triu (A)), issymmetric(A + A'), issymmetric(A - A', "skew"), isdefinite(A' * A)]
[below, above] = bandwidth (triu (magic (4), -1))
matrix_type (triu (A))
