% The operands of library_calls.txt. `large` is set before this runs.
rand('state', 1);
pick = @(small, big) small + large * (big - small);
n = pick(3, 1e6);       % elements of a vector
m = pick(4, 1000);      % order of a matrix
order = pick(4, 200);   % order of a matrix to factorise
count = pick(4, 10000); % items of a cell array, and words of a text
x = 0.7;  y = 3;

v = rand(n, 1);  w = rand(n, 1);  r = v';
sorted = linspace(0, 1, n)';
whole = ceil(v * pick(3, 1000));  others = ceil(w * pick(3, 1000));
mask = v > 0.5;  none = v > 1;
z = v + 1i * w;  bytes = uint8(255 * v);  ints = int32(whole);  singles = single(v);
M = rand(m);  N = rand(m);  u = rand(m, 1);
tall = rand(pick(4, 100000), pick(3, 10));
points = rand(3, pick(4, 300000));
table = ceil(10 * rand(count, 3));
cube = rand(pick(2, 100), pick(3, 100), pick(4, 100));
A = rand(order) + eye(order);  P = A' * A;  b = rand(order, 1);
p = [1 -2 3 -4];  kernel = [1 2 1; 2 4 2; 1 2 1];
numbers = rand(1, count);

k = pick(6, 100000);
e = ones(k, 1);
S = spdiags([-e, 4 * e, -e], -1:1, k, k);
[si, sj, sv] = find(S);

words = arrayfun(@(k) sprintf('word%d', mod(7919 * k, 10007)), 1:count, 'UniformOutput', false);
word = words{end};
text = strjoin(words, ' ');
padded = ['  ', text, '  '];
digits = sprintf('%.4f ', numbers);
numerals = strsplit(strtrim(digits));
lines = sprintf('%d,%.4f,abc\n', [1:count; numbers]);
c = num2cell(numbers);
s = struct('a', 1, 'b', 'text', 'c', [1 2 3]);
records = struct('a', c, 'b', words);
map = containers.Map(words, c);
f = @(x) x + 1;
