function K = radialKernel(A, B, width)
  % K = radialKernel(A, B, width) says how alike each row of A is to each row of B:
  % 1 for the same point, and nearly 0 for points several widths apart.

  squared_distances = sum(A .^ 2, 2) - 2 * A * B' + sum(B .^ 2, 2)';
  K = exp(-squared_distances / (2 * width ^ 2));
end
