disp(cellfun(@isempty, {1, [], ""})), disp(cellfun("length", {1:3; "ab"}))
disp(cellfun("size", {ones(2, 5)}, 2)), disp(cellfun("isclass", {1, "a"}, "char"))
disp(cellfun(@plus, {1, 2}, {10}))
[largest, where] = cellfun(@max, {[1 9], [7 2]})
cellfun(@upper, {"a", "bc"}, "UniformOutput", false)
disp(class(cellfun(@(x) x, {int8(1), 2.5}))), disp(arrayfun(@(c) c, "word"))
cellfun(@(x) error("my:id", "no %d", x), {4, 5}, "ErrorHandler", @(e, x) e.index + x)
cellfun(@(x) printf("%d\n", x), {1, 2});
disp(size(arrayfun(@(x) struct("v", x), ones(2, 3))))
disp(size(cellfun(@(x) x, cell(0, 3))))
structfun(@(x) 2 * x, struct("a", 1, "b", 2))
structfun(@(x) [x x], struct("a", 1, "b", 2), "UniformOutput", false)
[a, b] = deal(7), [a, b] = deal(1, "two")
disp(nthargout(2, @max, [4 9 2])), nthargout([1 2], @size, 1:3)
try, cellfun(@(x) [x x], {1}), catch e, disp(e.message), end
try, arrayfun(@plus, 1:2, 1:3), catch e, disp(e.message), end
try, [a, b] = cellfun(@(x) x, {1}), catch e, disp("too few"), end
