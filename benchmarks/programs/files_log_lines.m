% Writing a sensor log line by line, then reading it back with fgetl, strtok and sscanf.
rng(18);
name = [tempname(), '.log'];
fid = fopen(name, 'w');
for k = 1:16000
  if mod(k, 500) == 1
    fprintf(fid, '# block %d\n', ceil(k / 500));
  end
  if rand < 0.05
    fprintf(fid, 'WARN sensor %d gave no answer\n', mod(k, 8) + 1);
  else
    fprintf(fid, 'READ %d %.2f %.1f\n', mod(k, 8) + 1, 20 + 3 * randn, 100 * rand);
  end
end
fclose(fid);

readings = [];
silent = zeros(1, 8);
fid = fopen(name, 'r');
while ~feof(fid)
  line = fgetl(fid);
  if isempty(line) || line(1) == '#'
    continue
  end
  [kind, rest] = strtok(line);
  switch kind
    case 'READ'
      readings(end+1, :) = sscanf(rest, '%d %f %f')';
    case 'WARN'
      token = regexp(rest, 'sensor (\d+)', 'tokens', 'once');
      sensor = str2num(token{1});
      silent(sensor) = silent(sensor) + 1;
  end
end
fclose(fid);
delete(name);
fprintf('%d readings, mean %.3f degrees\n', size(readings, 1), mean(readings(:, 2)));
disp(silent);
