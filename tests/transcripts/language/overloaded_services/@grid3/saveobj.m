function g = saveobj (g)
  g.value += 10;
end
