function self = subsasgn(self, chain, value)
  self.values = subsasgn(self.values, chain, -value);
end
