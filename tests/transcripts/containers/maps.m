m = containers.Map({"pear", "fig"}, [2 5])
m("apple") = int8(7);
disp(strjoin(keys(m))), disp(cell2mat(values(m))), disp(class(m("apple")))
disp(isKey(m, {"fig", "kiwi", 3})), disp(m.Count), disp(size(m)), disp(m.length())
alias = m; alias.remove("fig"); disp(m.keys())
n = containers.Map("KeyType", "int32", "ValueType", "any");
n(10) = {1, 2}; n(-3) = []; disp(class(n.keys(){1})), disp(n(10){2}), disp(values(n, {-3}))
both = [containers.Map(1, "a"); containers.Map([1 2], {"b", "c"})]; disp(both.values())
disp(isequal(containers.Map(1, 2), containers.Map(1, 2)))
disp(isequal(containers.Map(1, 2), containers.Map(1, 3)))
try, m("kiwi"), catch e, disp(e.message), end
try, m(1) = 2, catch e, disp(e.message), end
try, m("kiwi") = "text", catch e, disp(e.message), end
try, m.Count = 2, catch e, disp(e.message), end
try, containers.Map({"a", "b"}, 1:3), catch e, disp(e.message), end
