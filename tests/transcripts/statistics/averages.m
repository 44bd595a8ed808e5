x = reshape([3 1 4 1 5 9 2 6 5 3 5 8], 2, 3, 2);
mean(x(:, :, 1)), mean(x, [1 3]), mean(x, "all"), mean([1 NaN 4], "omitnan")
mean([]), mean(zeros(0, 2)), class(mean(single(1:2))), mean(int8([127 126]), "native")
disp(mean([intmin("int64") + 5, intmax("int64") - 5]))
median([5 1 4 2]), median(x, [2 3]), median([1 NaN 3]), median([1 NaN 3], "omitnan")
disp([median(int8([-3 -2])), median(int8([2 3])), median(int8([-128 127]))])
[m, count, ties] = mode([1 2 2 3 3])
mode([1 2; 1 3; 4 3]), meansq(1:4)
try, mean(1, 0), catch e, disp(e.message), end
try, mean({1}), catch e, disp(e.message), end
