% Iterative solvers take Octave's steps.
A = sparse (toeplitz ([4 1 0 0 0], [4 -1 0 0 1])); b = (1:5)';
for solver = {@bicg, @bicgstab, @cgs, @qmr, @tfqmr}
  [x, flag, relres, iter, resvec] = solver{1} (A, b, 1e-9, 2, tril (A));
  printf ("%.4f ", x, flag, relres, iter, resvec); disp ("")
end
[x, flag, relres, iter] = gmres (A, b, 2, 1e-9, 2); printf ("%.4f ", x, flag, relres, iter); disp ("")
[x, flag, relres, iter] = pcg (A + A', b, 1e-9, 2); printf ("%.4f ", x, flag, relres, iter); disp ("")
[~, flag] = pcg (-A - A', b), [~, flag] = pcg (A + A', b, [], [], sparse (5, 5))
P = gallery ("poisson", 5);
printf ("%.4f ", eigs (P, 1), eigs (P, 1, "sm"), svds (P, 1), condest (P)); disp ("")
printf ("%.4f ", diag (ichol (P))(1:8), diag (ichol (P, struct ("type", "ict", "droptol", 0.05)))(1:8)); disp ("")
[L, U] = ilu (P, struct ("type", "crout", "droptol", 0.05, "milu", "row")); disp ([nnz(L), nnz(U)])
etree (P)(1:8)
x = pcg (A + A', b, 1e-9, 2); x = pcg (A + A', b, 0.01); x = pcg (A, 0 * b); x = pcr (A + A', b, 0.01);
x = bicg (A, b, 1e-9, 2); x = bicgstab (A, b, 0.01); x = tfqmr (A, b, 1e-9, 2);
x = gmres (A, b, 2, 1e-9, 2); x = gmres (A, b, 2, 0.01); x = gmres (A, b, [], 1e-9, 2);
