% The parameters of glpk.
c = [10; 6; 4]; A = [1 1 1; 10 4 5; 2 2 6]; b = [100; 600; 300];
for pair = {{'lpsolver', 2}, {'dual', 2}, {'dual', 3}, {'presol', 0}, {'price', 17}, {'scale', 128}, ...
            {'tolbnd', 1e-9}, {'objll', -realmax}, {'itlim', 0}, {'tmlim', 0}}
  param = struct('msglev', 0, pair{1}{:});
  text = evalc('[x, value, code, extra] = glpk(c, A, b, [0; 0; 0], [], "UUU", "CCC", -1, param);');
  printf('%s: %.3f %.3f %.3f %d %d\n', pair{1}{1}, x(1:2), value, code, extra.status);
end
% Only the presolver calls it an error if there is no optimum.
for presol = [1 0]
  for kind = 'CI'
    param = struct('presol', presol, 'msglev', 0);
    [~, ~, code, extra] = glpk(1, [1; 1], [1; 2], 0, [], 'UL', kind, 1, param);
    printf('%d %d\n', code, extra.status);
  end
  [~, ~, code, extra] = glpk(1, 1, 1, 0, [], 'L', 'C', -1, param);
  printf('%d %d\n', code, extra.status);
end
% The best of many nearly equal choices.
weights = 1e4 + mod((1:24) .^ 3, 997); worth = weights + mod(1:24, 5);
[~, value] = glpk(worth', weights, 123456, zeros(24, 1), ones(24, 1), 'U', repmat('I', 1, 24), -1);
printf('%d\n', value);
