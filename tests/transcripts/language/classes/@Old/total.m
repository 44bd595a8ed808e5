function sum_of = total(self)
  sum_of = sum(self.values);
end
