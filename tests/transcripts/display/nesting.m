c = {1:17, [1:17] + 0.5, {eye(2), ones(1, 2, 2)}, int8(ones (1, 2, 2)), ["ab"; "cd"], @sin}
s.inner.deeper.deepest.x = 1;
s.list = struct ("a", {1, 2});
s.f = @(x) x + 1;
s
print_struct_array_contents (true);
list = s.list
format compact
s
format
struct_levels_to_print (0);
s
print_empty_dimensions (false);
e = zeros (0, 3)
split_long_rows (false);
wide = 1:30
