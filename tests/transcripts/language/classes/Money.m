classdef Money
  properties
    cents = 0;
  end
  methods
    function self = Money(cents)
      if nargin, self.cents = cents; end
    end
    function self = set.cents(self, cents)
      self.cents = round(cents);
    end
    function total = plus(a, b)
      total = Money(a.cents + b.cents);
    end
    function disp(self)
      printf('$%.2f\n', self.cents / 100);
    end
  end
end
