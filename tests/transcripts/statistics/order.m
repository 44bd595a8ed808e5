for method = 1:9
  printf("%g ", quantile([8 1 NaN 4 2], [0 0.125 0.25 0.5 0.625 1], 2, method)); disp("")
end
quantile([1 2; 3 6; 9 7], [0.25 0.5]), prctile(1:5)
for ties = 0:4, disp(ranks([2 1 4 2], 2, ties)), end
run_count([1 2 3 1 2 0], 3), [counts, found] = runlength([2 2 0 4 4 4])
discrete_pdf(1:3, [1 2 4], [1 1 2]), empirical_cdf(0:3, [1 2 2 3])
discrete_inv([0 0.3 1 2], [2 1 3], [1 1 2])
rand("state", 1); discrete_rnd([5 6 7], [1 2 3], 1, 8)
