% The profiler's counts of calls.
1;
function r = descend (n)
  r = 0;
  if n > 1, r = descend (n - 1) + leaf (n); end
end
function r = leaf (n)
  r = n;
end
function report (data)
  table = data.FunctionTable;
  for name = {"descend", "leaf"}
    entry = table(strcmp ({table.FunctionName}, name{1}));
    printf ("%s %d %d from %s\n", name{1}, entry.NumCalls, entry.IsRecursive, table(entry.Parents).FunctionName);
  end
end
profile on; disp (profile ("status")); descend (3); profile off
descend (5);
report (profile ("info"))
profile resume
for k = 1:3000, leaf (k); end
profile off
report (profile ("info"))
profile clear
data = profile ("info")
profshow (struct ("FunctionTable", struct ("FunctionName", {"a_long_name", "b"}, "TotalTime", {1, 3}, "NumCalls", {7, 8}, "IsRecursive", {true, false})), 2)
