function size_of = square(side)
  size_of = side ^ 2;
end
