classdef Keeper
  methods
    function f = lend (this)
      f = @secret;
    end
  end
  methods (Access = private)
    function r = secret (this)
      r = 7;
    end
  end
end
