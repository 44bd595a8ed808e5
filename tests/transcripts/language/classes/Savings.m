classdef Savings < Account
  methods
    function self = Savings(owner)
      self@Account(upper(owner));
    end
    function pay(self, amount)
      pay@Account(self, 2 * amount);
    end
    function delete(self)
      printf('closed %s\n', self.owner);
    end
  end
end
