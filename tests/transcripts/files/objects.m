% Old-style objects and inline functions come back as objects.
warning('off', 'all');
p = pair([1 2]); f = inline('x + 1');
for format = {'-text', '-binary', '-v7'}
  save(format{1}, 'p.dat', 'p'); loaded = load('p.dat');
  disp(class(loaded.p)), disp(first(loaded.p))
end
save f.dat f; clear f; load f.dat; disp(f(1))
