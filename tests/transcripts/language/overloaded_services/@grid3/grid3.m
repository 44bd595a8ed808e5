function g = grid3 (value)
  g = class (struct ("value", value), "grid3");
end
