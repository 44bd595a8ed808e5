x = [1 2; 4 8; 7 5];
var(x), var(x, 1, 2), std(x, 0, "all"), var(5), var([])
[v, m] = var([1 2 NaN 4], [1 2 3 4], "omitnan")
var(x, [1 2 3]), std([1i 2 -3])
mad([1 2 NaN 4 9]), mad([1 2 4 9], 1), range(x), iqr(1:8)
[low, high] = bounds([3 NaN 9 4])
skewness([1 2 4 9]), kurtosis([1 2 4 9 3], 0), moment(1:4, 3, "a"), statistics([1; 2; 4; 9])'
center(x), zscore([1 5; 1 7])
[z, c, s] = normalize([1 2 5], "range")
normalize(x, "center", "median", "scale", "iqr"), normalize([3 4], "norm")
try, var(1:3, [1 2]), catch e, disp(e.message), end
