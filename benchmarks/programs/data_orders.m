% Orders as lines of text: made, split, summed by customer in a Map and by region in a struct.
rng(15);
regions = {'north', 'south', 'east', 'west'};
n = 2500;
lines = cell(n, 1);
for k = 1:n
  lines{k} = strjoin({num2str(ceil(200 * rand)), regions{ceil(4 * rand)}, num2str(100 * rand, '%.2f')}, '; ');
end
spent = containers.Map('KeyType', 'double', 'ValueType', 'double');
report = struct();
for k = 1:n
  parts = strsplit(lines{k}, ';');
  customer = str2double(parts{1});
  region = strtrim(parts{2});
  amount = str2double(parts{3});
  if isKey(spent, customer)
    spent(customer) = spent(customer) + amount;
  else
    spent(customer) = amount;
  end
  if ~isfield(report, region)
    report.(region) = struct('orders', 0, 'total', 0);
  end
  report.(region).orders = report.(region).orders + 1;
  report.(region).total = report.(region).total + amount;
end
names = sort(fieldnames(report));
rows = cellfun(@(r) sprintf('%-6s %4d %9.2f', upper(r), report.(r).orders, report.(r).total), ...
               names, 'UniformOutput', false);
fprintf('%s\n', rows{:});
customers = cell2mat(keys(spent));
[most, who_spent] = max(arrayfun(@(c) spent(c), customers));
fprintf('customer %d spent %.2f\n', customers(who_spent), most);
