function last = end(self, place, count)
  last = numel(self.values);
end
