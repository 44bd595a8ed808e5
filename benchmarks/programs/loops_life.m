% The game of life on a torus, with the age of each cell in a uint8 grid.
rng(3);
n = 40;
alive = rand(n) > 0.65;
age = zeros(n, n, 'uint8');
for generation = 1:50
  next = false(n);
  for i = 1:n
    for j = 1:n
      near_rows = mod([i-2, i-1, i], n) + 1;
      near_cols = mod([j-2, j-1, j], n) + 1;
      neighbours = sum(sum(alive(near_rows, near_cols))) - alive(i, j);
      next(i, j) = neighbours == 3 || (alive(i, j) && neighbours == 2);
      if next(i, j)
        age(i, j) = age(i, j) + 1;
      else
        age(i, j) = 0;
      end
    end
  end
  alive = next;
end
fprintf('%d alive, oldest %d\n', nnz(alive), max(age(:)));
