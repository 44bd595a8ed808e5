x = [1 2 4 8 NaN 16];
movmean(x, 3), movmean(x, 3, "omitnan"), movsum(x, [1 0]), movmax(x, 2)
movmedian([1 5; 9 2; 4 4], 2, 2), movstd(x(1:4), 3, 1), movmad([1 2 4 9], 3)
movprod(1:4, 3, "Endpoints", "discard"), movmin(1:4, 3, "Endpoints", 0), movvar(1:4, 2)
