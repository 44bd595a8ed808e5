% The class of an array after an element is assigned.
warning('off', 'all');
targets = {[], [1 2], single([1 2]), int8([1 2]), [true false], 'ab', [1i 2], 1:3};
values = {3.5, single(3.5), int8(3), true, 2i};
for i = 1:numel(targets)
  for j = 1:numel(values)
    x = targets{i}; x(1) = values{j}; printf('%s ', class(x));
  end
  printf('\n');
end
for j = 1:numel(values)
  clear fresh s; fresh(2) = values{j}; s.b = []; s.b(2) = values{j};
  printf('%s %s\n', class(fresh), class(s.b));
end
disp(int64(9007199254740993) - 1)
