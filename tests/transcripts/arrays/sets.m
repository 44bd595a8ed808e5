[y, i, j] = unique([3 1 3 NaN NaN]); disp(y), disp([i' j'])
[y, i, j] = unique([3 1 3], 'stable'); disp([y i' j'])
[y, i, j] = unique([3 1 3], 'last'); disp([y i' j'])
unique([2 1; 1 1; 2 1], 'rows'), unique('hello'), unique([]), unique(zeros(1, 0))
[y, i, j] = unique({'b', 'a', 'b'}); disp([y{:}]), disp([i' j'])
[tf, k] = ismember([1 5 3], [3 1 1])
[tf, k] = ismember('b', {'a', 'b'})
ismember({'a'; 'z'}, {'a', 'b'}), ismember([1 2; 3 4], [3 4], 'rows'), ismember(2, [1 2]), ismember('ab', 'b')
for option = {'sorted', 'stable', 'legacy'}
  [c, ia, ib] = union([4 1 4], [3 1], option{1}); disp([c ia(:)' ib(:)'])
  [c, ia, ib] = intersect([4 1 4], [1 4 4 2], option{1}); disp([c ia(:)' ib(:)'])
  [c, ia, ib] = setxor([4 1 4], [3 1 3], option{1}); disp([c ia(:)' ib(:)'])
  [c, ia] = setdiff([4 1 4 2], 2, option{1}); disp([c ia(:)'])
end
union([1 2], []), intersect([1 2], [3 4]), setdiff([1 2; 3 4], [1 2], 'rows'), union('a', {'b'})
powerset([2 1])
[c, ia, ic] = uniquetol([1.2 1 1.1 3], 0.05); disp([c ia' ic'])
[tf, k] = ismembertol([1 2], [5 2.01], 0.01)
try, unique({1}); catch err, disp(err.message); end
try, ismember(1, {'a'}); catch err, disp(err.message); end
try, union([1 2], 1, 'rows'); catch err, disp(err.message); end
try, setdiff(1, 2, 'foo'); catch err, disp(err.message); end
