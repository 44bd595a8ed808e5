% Reading by lines, moving about, and modes.
fid = fopen('a.txt', 'w'); fputs(fid, "one\r\ntwo\n\nlast"); fclose(fid);
fid = fopen('a.txt');
while !feof(fid), [line, count] = fgetl(fid); printf('<%s> %d %d\n', line, count, ftell(fid)); end
disp(fgetl(fid))
frewind(fid); disp(double(fgets(fid))), disp(fgetl(fid, 2)), disp(fskipl(fid, Inf))
disp([fseek(fid, 99, 'bof'), fseek(fid, -4, SEEK_END), fseek(fid, 1, 'cof'), ftell(fid), feof(fid)])
fprintf(fid, 'x'); disp(ferror(fid))
[name, mode, architecture] = fopen(fid)
fclose(fid);
fid = fopen('a.txt', 'r+'); fgetl(fid); fseek(fid, 0, 'cof'); fputs(fid, 'TWO'); fclose(fid);
fid = fopen('a.txt', 'a'); fputs(fid, "!\n"); fclose('all');
printf('%s', strrep(fileread('a.txt'), "\r", ''));
fid = fopen('z.gz', 'wbz'); fputs(fid, "packed\n"); fclose(fid);
fid = fopen('z.gz', 'rbz'); disp(fgetl(fid)), fclose(fid);
fid = fopen('l.txt', 'w', 'native', 'latin1'); fputs(fid, 'é'); fclose(fid);
disp(double(fileread('l.txt'))), fid = fopen('l.txt', 'r', 'native', 'latin1'); disp(fgetl(fid)), fclose(fid);
[fid, message] = fopen('missing.txt')
try, fgetl(fid); catch failure, disp(failure.message), end
try, fopen('a.txt', 'q'); catch failure, disp(failure.message), end
