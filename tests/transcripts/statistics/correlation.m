x = [1 2; 2 5; 4 6; 7 6];
cov(x), cov(x(:, 1), x(:, 2), 1), cov(1:4)
cov([x; NaN 3], "omitrows"), cov([x; NaN 3], "partialrows")
corr(x(:, 1), x), spearman(x), kendall(x(:, 1), x(:, 2))
[r, p, low, high] = corrcoef([1 2 3 5 4], [1 2 4 3 9])
corrcoef([x; NaN 3]), corrcoef([x; NaN 3], "rows", "complete")
