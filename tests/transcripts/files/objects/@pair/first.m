function a = first(p)
  a = p.a;
end
