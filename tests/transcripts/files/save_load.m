% What save writes, and how load picks and names variables.
save_header_format_string('');
a1 = [1 2.5]; a2 = 'hi'; b = {int8(1)}; s.p = 1; s.q = 2;
printf('%s', save('-', 'a*', 'b'));
save -ascii -tabs 2-rows.txt a1 a1; printf('%s', fileread('2-rows.txt'));
load 2-rows.txt
disp(X2_rows)
save fields.mat -struct s q
disp(load('fields'))
k = 3; add = @(x) x + k; named = @sin;
for format = {'-text', '-binary'}
  save(format{1}, 'handles', 'add', 'named'); loaded = load('handles', 'a?d', 'named');
  printf('%d %s %s\n', loaded.add(1), func2str(loaded.add), func2str(loaded.named));
end
old = save_precision(4); x = pi; printf('%s', save('-', 'x')); save_precision(old);
try, load missing.txt, catch failure, disp(failure.message), end
