% Recursive merge sort that also counts inversions.
1;
function [sorted, inversions] = merge_sort(v)
  if length(v) <= 1
    sorted = v;
    inversions = 0;
    return
  end
  middle = floor(length(v) / 2);
  [left, a] = merge_sort(v(1:middle));
  [right, b] = merge_sort(v(middle+1:end));
  [sorted, c] = merge_halves(left, right);
  inversions = a + b + c;
end

function [out, crossed] = merge_halves(left, right)
  out = [];
  crossed = 0;
  i = 1; j = 1;
  while i <= length(left) && j <= length(right)
    if left(i) <= right(j)
      out(end+1) = left(i);
      i++;
    else
      out(end+1) = right(j);
      crossed += length(left) - i + 1;
      j++;
    end
  end
  out = [out, left(i:end), right(j:end)];
end

rng(8);
[sorted, inversions] = merge_sort(rand(1, 12000));
fprintf('sorted %d, %d inversions, middle %.4f\n', issorted(sorted), inversions, sorted(end / 2));
