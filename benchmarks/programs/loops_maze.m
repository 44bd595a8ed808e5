% Breadth-first search through a grid with walls, with a matrix as the queue.
rng(7);
n = 170;
wall = rand(n) < 0.25;
wall(1:3, 1:3) = false;
dist = inf(n);
dist(1, 1) = 0;
moves = [0 1; 1 0; 0 -1; -1 0];
queue = [1 1];
while ~isempty(queue)
  here = queue(1, :);
  queue(1, :) = [];
  for m = 1:size(moves, 1)
    there = here + moves(m, :);
    if any(there < 1) || any(there > n)
      continue
    end
    if ~wall(there(1), there(2)) && isinf(dist(there(1), there(2)))
      dist(there(1), there(2)) = dist(here(1), here(2)) + 1;
      queue = [queue; there];
    end
  end
end
reached = dist(isfinite(dist));
fprintf('%d cells reached, farthest %d, mean %.2f\n', numel(reached), max(reached), mean(reached));
