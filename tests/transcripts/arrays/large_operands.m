% Arrays large enough to take the methods that are kept for them.
fingerprint = @(x) printf('%s %s %s\n', class(x), mat2str(size(x)), hash('md5', sprintf('%.17g ', x + 0)));
labels = mod((1:5000)' .^ 2, 37);
for keys = {labels, [labels; NaN; -0], [labels; -1], [labels; 65536], labels / 3}
  [sorted, order] = sort(keys{1}, 'descend');
  fingerprint(order);
  fingerprint(setdiff(keys{1}, 0:10));
  fingerprint(intersect(keys{1}', -1:10));
end
fingerprint(union(ones(2000, 1), 2));
fingerprint(setxor(ones(1, 2000), 2 * ones(1, 2000)));

wide = reshape(labels, 500, 10) / 7;
fingerprint(cumsum(wide, 2));
fingerprint(cumprod(wide' + 1));
fingerprint(imag(sum(wide + 1i * flipud(wide))));
fingerprint(tril(wide, -3));
fingerprint(triu(wide', 495));
fingerprint(int32(labels) + int32(labels));
fingerprint(int32(labels * 1e8) + int32(labels * 1e8));
fingerprint(uint32(labels) - flipud(uint32(labels)));
[i, j, v] = find(sparse(wide));
fingerprint([i, j, v]);

points = reshape(labels(1:4998), 3, []) - 9;
[best, place] = max(points);
fingerprint([sum(points / 7); prod(points); any(points > 20); all(points); best; place]);
fingerprint(1 ./ min(round(points / 40)) > 0);
fingerprint(kron(wide', [1 2; 3 4]));
for place = [1 4096 4097 20481 30000]
  line = zeros(1, 30000);
  line(place) = 2;
  disp([any(line), any(line * NaN), find(line, 1), find(line' > 0, 1)]);
end
