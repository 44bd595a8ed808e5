function value = subsref(self, chain)
  value = 10 * subsref(self.values, chain);
end
