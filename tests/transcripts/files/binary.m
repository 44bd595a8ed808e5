% Raw numbers: sizes, precisions, skips and byte orders.
fid = fopen('b.bin', 'w+');
disp(fwrite(fid, [1 2.6 -3 300], 'uint8')), fwrite(fid, [258 -2], 'int16', 0, 'ieee-be');
fwrite(fid, [7 8 9], '2*uint8', 1);
frewind(fid); disp(fread(fid)')
frewind(fid); [values, count] = fread(fid, [3 Inf])
frewind(fid); pairs = fread(fid, 2, '*uint16')
fseek(fid, 4, 'bof'); disp(fread(fid, 2, 'int16=>single', 0, 'b')')
frewind(fid); disp(fread(fid, 5, '2*uint8', 2)'), disp(feof(fid))
fread(fid); disp(feof(fid)), disp(size(fread(fid, [2 2])))
try, fread(fid, 1, 'int7'); catch failure, disp(failure.message), end
fclose(fid);
