classdef Derived < Base
end
