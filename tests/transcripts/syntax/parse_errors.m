sources = {'x = 1 +* 2', 'x = (1', 'x = ''abc', 'for i=1:2', '1 = 2', 'break', 'x+1 = 2', ...
           '[a,1] = deal(1,2)', 'x = 1 $ 2', 'end', '[a;b] = deal(1,2)', 'x = [1,,2]', ...
           '0x1FFu8', '[] = 1', 'x = 1 2'};
for k = 1:numel (sources)
  try
    eval (sources{k});
  catch err
    printf ("%s: %s\n", err.identifier, err.message);
  end
end
sources = {'if 1, 2, endfor', '[a,b] += 1', 'x = [~]', 'f = @() a = 1', 'f = @(x,x) 1', 'x(~)'};
for k = 1:numel (sources)
  try
    eval (sources{k});
  catch err
    disp (strtok (err.message, "\n"));
  end
end
