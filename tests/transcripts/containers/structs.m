s = struct("name", {"Ada", "Bo"}, "age", 20, "tags", {{1, 2}});
disp(size(s)), disp(s(2)), disp(fieldnames(s))
disp(isfield(s, {"age", "height", 3})), disp(isfield(1, "age")), disp(numfields(s))
disp(fieldnames(rmfield(s, {"name", "tags"})))
[t, p] = orderfields(struct("b", 1, "C", 2, "a", 3))
disp(orderfields(t, {"b", "a", "C"})), disp(orderfields(t, [3 1 2]))
u = setfield(struct(), "a", {2}, "b", 5:7);
disp(getfield(u, "a", {2}, "b", {3}))
disp(subsref(magic(3), substruct("()", {2, ":"})))
disp(size(struct("a", {}))), disp(namedargs2cell(struct("x", 1, "y", "z")))
try, struct("a", {1, 2}, "b", {1, 2, 3}), catch e, disp(e.message), end
try, struct("a"), catch e, disp(e.message), end
try, rmfield(s, "height"), catch e, disp(e.message), end
disp(setfield(struct("a", 1:3), "a", {2}, []))
