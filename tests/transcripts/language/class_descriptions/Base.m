classdef Base < handle
  properties
    size = 1;
  end
end
