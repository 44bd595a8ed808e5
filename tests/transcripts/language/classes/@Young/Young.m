function self = Young()
  self = class(struct("age", 1), "Young", Old([1 2]));
end
