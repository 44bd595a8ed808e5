function g = loadobj (g)
  g.value += 100;
end
