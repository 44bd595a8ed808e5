disp([isequal("a", 97, single(97)), isequal("", []), isequal({}, []), isequal([1 2], [1; 2])])
disp([isequal(struct("a", 1, "b", {{2}}), struct("b", {{2}}, "a", 1)), isequal({1, {2}}, {1, {3}})])
disp([isequal(NaN, NaN), isequaln({[1 NaN]}, {[1 NaN]}), isequal(single(0.1), 0.1)])
disp(isequal(intmax("int64"), double(intmax("int64"))))
f = @(x) x; g = f;
disp([isequal(f, g), isequal(f, @(x) x), isequal(@sin, @sin), isequal(@sin, @cos)])
none = char(zeros(1, 0));
disp([isequal({"a", ""}, {"a", none}), isequal({1, ""}, {1, none}), isequal("", none)])
