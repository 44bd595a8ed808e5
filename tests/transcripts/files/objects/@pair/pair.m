function p = pair(a)
  p = class(struct('a', a), 'pair');
end
