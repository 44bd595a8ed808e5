% How many elements a range has, and its class.
disp (cellfun (@numel, {0:0.1:0.3, 1.8:0.05:1.9, 1.85:0.05:1.9, 1:0, 0:0:1, 1:Inf:5, 5:-2:0}))
r = 0:0.1:0.3; r(end) == 0.3
1:NaN, uint8 (5):-2:0, "a":"e", colon (1, 3, 7)
class (single (0):0.5:1)
1 ./ (1:-1:-0)
