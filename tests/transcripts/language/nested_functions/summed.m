function total = summed(values)
  total = 0;
  for value = values
    add(value);
  end
  cellfun(@(x) add(x), {10});
  function add(x)
    total = total + scale() * x;
  end
  function factor = scale()
    factor = numel(values);
  end
end
