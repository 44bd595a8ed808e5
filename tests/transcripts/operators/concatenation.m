% Joining values of mixed classes, and empty ones.
[int8(1), 300.7], [true, 2], [single(1); 2], [true; false]
["ab"; "c"], [1:2, []; 3, 4], [zeros(1, 0); 1, 2]
size ([zeros(0, 3); zeros(0, 3)]), size ([zeros(1, 0), zeros(0, 1)]), size (cat (3, [], []))
[{1}, [], {}, "a"]
s = [struct("a", 1, "b", 2), struct("b", 3, "a", 4)]; disp ([s.a])
cat (3, [1 2], [3 4]), vertcat ([1 2], [], [3 4]), horzcat ("ab", "c")
issparse ([speye(2), [1; 2]])
