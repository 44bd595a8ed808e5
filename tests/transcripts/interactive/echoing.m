echo on
% a comment
for k = 1:2
  x = k
end
if x > 5
  x = 0;
end
echo off
x
