% Making, listing, copying and removing files.
mkdir('top/inner'); fid = fopen('top/a.txt', 'w'); fputs(fid, 'abc'); fclose(fid);
[made, message] = mkdir('top')
copyfile('top/a.txt', 'top/b.txt'); copyfile('top/*.txt', 'top/inner'); movefile('top/b.txt', 'top/c.m');
ls top
entries = dir('top/*.*'); printf('%s %d %d\n', entries(1).name, entries(1).bytes, entries(1).isdir);
disp(glob('top/*/*')), disp(numel(readdir('top'))), disp(what('top').m)
disp([isfile({'top', 'top/a.txt'}), isfolder('top'), S_ISDIR(stat('top').mode), stat('top/c.m').size])
old = cd('top'); disp(isfile('a.txt')), cd(old);
delete('top/inner/*.txt'); disp(numel(dir('top/inner')))
[removed, message] = rmdir('top')
[status, message] = unlink('missing')
confirm_recursive_rmdir(false); rmdir('top', 's'); disp(isfolder('top'))
try, cd missing, catch failure, disp(failure.message), end
