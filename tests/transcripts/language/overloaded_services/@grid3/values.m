function v = values (g)
  v = [g.value];
end
