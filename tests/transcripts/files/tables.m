% Delimited text that Octave reads and writes as users expect.
dlmwrite('t.txt', [1 pi; 1e10 -2], ';', 1, 1); printf('%s', fileread('t.txt'));
dlmwrite('t.txt', [1+2i 3], 'precision', 3, 'delimiter', '\t'); printf('%s', fileread('t.txt'));
disp(dlmread('t.txt'))
csvwrite('t.csv', magic(4));
disp(dlmread('t.csv', ',', 'B2:C4')), disp(csvread('t.csv', 3, 2)), disp(size(csvread('t.csv', 9, 0)))
fid = fopen('t.csv'); disp(dlmread(fid, ',', [0 0 0 3])), disp(fgetl(fid)), fclose(fid);
fid = fopen('t.csv', 'w'); fputs(fid, "Title\nx,y\n1,2\n3,\n"); fclose(fid);
[table, delimiter, header_rows] = importdata('t.csv')
fid = fopen('t.csv', 'w'); fputs(fid, "ann,1,2\nbo,3,4\n"); fclose(fid);
table = importdata('t.csv')
