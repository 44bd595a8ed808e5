classdef Account < handle
  properties
    entries = [];
  end
  properties (SetAccess = protected)
    owner = 'nobody';
  end
  properties (Constant)
    LIMIT = 100;
  end
  properties (Dependent)
    balance
  end
  methods
    function self = Account(owner)
      if nargin, self.owner = owner; end
    end
    function total = get.balance(self)
      total = sum(self.entries);
    end
    function pay(self, amount)
      self.entries(end + 1) = self.capped(amount);
    end
  end
  methods (Access = private)
    function amount = capped(self, amount)
      amount = min(amount, Account.LIMIT);
    end
  end
  methods (Static)
    function self = opened(amount)
      self = Account('new'); self.pay(amount);
    end
  end
end
