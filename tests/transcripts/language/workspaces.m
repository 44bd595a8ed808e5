1;
function unpack(s)
  for [value, name] = s, assignin('caller', name, value); end
end
function r = uses_unpacked()
  unpack(struct('pi', 3, 'gamma', [4 5]));
  r = pi + gamma(2);
end
function r = depth_of(n)
  persistent deepest = 0;
  deepest = max(deepest, n);
  if n < 3, depth_of(n + 1); end
  r = deepest;
end
function r = from_base()
  global level
  level = 2; r = evalin('base', 'level');
end
function r = named(x)
  r = inputname(1);
end
function quiet()
  warning('off', 'my:id', 'local'); disp(warning('query', 'my:id').state)
end
function r = forever(n)
  r = forever(n + 1);
end
disp(uses_unpacked()), disp(depth_of(1))
global level
level = 1; disp(from_base()), disp(level)
disp(named(level)), disp(isempty(named(level + 1)))
quiet(); disp(warning('query', 'my:id').state)
try, forever(1); catch e, disp(e.message), end
[text, value] = evalc('1 + 1'); disp(value)
k1 = 1; k2 = 2; other = 3; clearvars -except k1 other; disp([exist('k1') exist('k2')])
f = inline('a * b'); disp(f(2, 3)), disp(formula(vectorize(f)))
