function lengths = size (g)
  lengths = [3 1];
end
