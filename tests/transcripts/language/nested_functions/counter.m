function next = counter(count)
  next = @step;
  function now = step()
    count = count + 1;
    now = count;
  end
end
