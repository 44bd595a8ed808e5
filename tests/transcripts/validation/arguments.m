1;
function check(f)
  try, f(); disp("passes"), catch e, printf("[%s] %s\n", e.identifier, e.message); end
end
function varargout = two(varargin)
  narginchk(1, 2); nargoutchk(0, 1);
end
check(@() two(1)), check(@() two()), check(@() two(1, 2, 3))
try, [a, b] = two(1), catch e, disp(e.message), end
disp(nargchk(1, 2, 3))
check(@() validateattributes(1:3, {"numeric"}, {"row", "increasing", "<=", 3, "size", [1 NaN]}))
check(@() validateattributes(1, {"char", "cell"}, {}, "f", "x", 2))
check(@() validateattributes([1 2], {}, {"odd"}))
check(@() validateattributes([1 2], {}, {">", 1}, "f"))
check(@() validateattributes([1 2], {}, {"numel", 3}))
disp(validatestring("LIN", {"linear", "cubic"}))
check(@() validatestring("c", {"cubic", "close"}, "f", "method"))
x = [1 -2 0];
try, mustBePositive(x), catch e, disp(e.message), end
try, mustBeNonzero(x), catch e, disp(e.message), end
try, mustBeLessThan(x, 0), catch e, disp(e.message), end
try, mustBeInteger(0.5), catch e, disp(e.message), end
[data, width, colour] = parseparams({1, "Width", 5}, "width", 1, "colour", "red")
