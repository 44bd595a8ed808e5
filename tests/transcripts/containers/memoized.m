1;
function y = loud(x)
  printf("working on %d\n", x); y = 2 * x;
end
f = memoize(@loud);
a = f(1) + f(1) + f(2)
s = stats(f); disp([s.Cache.TotalHits, s.Cache.TotalMisses])
clearCache(f); a = f(1);
f.Enabled = false; a = f(1);
