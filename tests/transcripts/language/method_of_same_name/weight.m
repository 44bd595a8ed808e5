function total = weight (tree)
  total = 1;
  if iscell (tree)
    total = 0;
    for k = 1:numel (tree)
      total += weight (tree{k});
    end
  end
end
