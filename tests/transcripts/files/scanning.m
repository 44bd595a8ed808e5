% Reading text by a template.
[values, count, message, next] = sscanf('10 kg, 25 kg, x', '%f kg,')
disp(sscanf('1 2 3', '%d', [2 2])), disp(sscanf('ab cd ef', '%s', 2)), disp(sscanf('a 1', '%s %d')')
disp(sscanf('010 0x1A -7', '%i')'), disp(sscanf('ff', '%x')), disp(sscanf('12345', '%2d')')
printf('%d\n', sscanf('5000000000', '%d'), sscanf('5000000000', '%ld'));
disp(sscanf('Inf -inf NaN NA 1e3 .5', '%f')')
disp(sscanf('key=a b;rest', '%*[a-z]=%[^;]'))
[name, age, count] = sscanf('ann 31', '%s %d', 'C')
long = sscanf([sprintf('%d:%g, ', [1:100; (1:100) / 4]), '7:x'], '%d:%f,');
disp([numel(long), sum(long)])
fid = fopen('v.txt', 'w'); fprintf(fid, '%d\tword%d\n', [1:9000; 1:9000]); fclose(fid);
fid = fopen('v.txt'); total = 0;
for k = 1:9000, total += fscanf(fid, '%d', 1); word = fscanf(fid, '%s', 1); total += numel(word); end
printf('%d %s %d\n', total, word, feof(fid)); fclose(fid);
try, sscanf('1', '%q'); catch failure, disp(failure.message), end
