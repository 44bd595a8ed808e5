c = struct2cell(struct("a", {1, 2}, "b", "x")); disp(size(c))
s = cell2struct({1, 2; 3, 4; 5, 6}, {"p", "q"}, 2); disp(size(s)), disp([s.q])
num2cell([1 2; 3 4], 1)
num2cell("ab")
blocks = mat2cell(magic(4), [1 3], [2 2]); disp(blocks{2, 1})
disp(isequal(cell2mat(blocks), magic(4)))
disp(cell2mat({"ab", "c"; "de", "f"})), disp(class(cell2mat({1, single(2)})))
disp(size(cell2mat(cell(0, 3))))
cellslices(1:5, [1 3], [2 5])
cellindexmat({1:3, 4:6}, 2)
c = {1, {"a", [1 2]}}; celldisp(c)
try, mat2cell(1:4, 1, [2 3]), catch e, disp(e.message), end
try, cell2mat({1, "a"}), catch e, disp(e.message), end
try, cell2struct({1, 2}, {"a", "b"}), catch e, disp(e.message), end
