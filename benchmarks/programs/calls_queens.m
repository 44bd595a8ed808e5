% Counting the solutions of the queens puzzle by backtracking, with a global tally.
1;
function ok = is_safe(board, row, col)
  global checks
  checks = checks + 1;
  ok = true;
  for r = 1:row-1
    if board(r) == col || abs(board(r) - col) == row - r
      ok = false;
      return;
    end
  end
end

function count = place(board, row)
  n = numel(board);
  if row > n
    count = 1;
    return;
  end
  count = 0;
  for col = 1:n
    if is_safe(board, row, col)
      board(row) = col;
      count = count + place(board, row + 1);
    end
  end
end

global checks
for n = 4:9
  checks = 0;
  solutions = place(zeros(1, n), 1);
  fprintf('%d queens: %d solutions, %d checks\n', n, solutions, checks);
end
