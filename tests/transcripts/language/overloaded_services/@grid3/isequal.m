function same = isequal (a, b)
  same = abs (a.value) == abs (b.value);
end
