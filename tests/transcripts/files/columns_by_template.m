% Columns by a template.
c = textscan("ann,31,1.5\n\"b, o\",,2\n", '%q %d %f', 'Delimiter', ',')
c = textscan("# note\n1 2 x\n3 4 y", '%f %f %*s', 'CommentStyle', '#', 'CollectOutput', true)
c = textscan("h\n1;NA\n3;4", '', 'Delimiter', ';', 'HeaderLines', 1, 'TreatAsEmpty', 'NA', 'EmptyValue', -1)
[c, place] = textscan("L1 ab12\nL2 cd34\nL3 ef56", 'L%u8 %[a-z]%f', 2)
c = textscan("1 2\n3 x\n", '%f %f')
try, textscan("1 2\n3 x\n", '%f %f', 'ReturnOnError', false); catch failure, disp(failure.message), end
warning('off', 'all');
[names, ages] = strread('ann 31 bo 25', '%s %d')
fid = fopen('t.txt', 'w'); fputs(fid, "x,y\n1,2\n3,\n"); fclose(fid);
disp(textread('t.txt', '', 'delimiter', ',', 'headerlines', 1))
