% Building a text, enciphering it and run-length coding it, a character at a time.
rng(14);
words = {'The', 'moon', 'keeps', 'all', 'little', 'Secrets,', 'until', 'noon.', '1999'};
text = '';
for k = 1:5000
  text = [text, words{randi(numel(words))}, ' '];
end
key = 'octave';
secret = '';
used = 0;
for c = text
  if isletter(c)
    shift = key(mod(used, length(key)) + 1) - 'a';
    secret(end+1) = char(mod(lower(c) - 'a' + shift, 26) + 'a');
    used = used + 1;
  else
    secret(end+1) = c;
  end
end
coded = '';
i = 1;
while i <= length(text)
  j = i;
  while j < length(text) && text(j+1) == text(i)
    j = j + 1;
  end
  if j > i
    coded = [coded sprintf('%d', j - i + 1)];
  end
  coded = [coded text(i)];
  i = j + 1;
end
disp(secret(end-39:end));
disp(coded(1:40));
fprintf('%d letters, %d vowels, %d coded\n', used, sum(ismember(secret, 'aeiou')), length(coded));
