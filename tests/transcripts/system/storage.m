% The settings that switch compact storage off.
1;
function kinds(n)
  [~, ~, p] = lu([1 2; 3 4]);
  printf('%s, %s, %s, %s\n', typeinfo(1:n), typeinfo(colon(1, n)), typeinfo(eye(n)), typeinfo(p));
end
function locally()
  optimize_diagonal_matrix(false, 'local');
  eye(2) * NaN
end
kinds(3)
for name = {'optimize_range', 'optimize_diagonal_matrix', 'optimize_permutation_matrix'}
  feval(name{1}, false); kinds(3)
  feval(name{1}, true);
end
locally()
eye(2) * NaN
