function self = Old(values)
  self = class(struct("values", values), "Old");
end
