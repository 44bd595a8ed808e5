pause off
pause (1000);
state = pause ("query")
pause ("on");
try, pause ("maybe"), catch err, disp (err.message), end
try, more maybe, catch err, disp (err.message), end
try, dbcont, catch err, disp (err.message), end
diary record.txt
x = 1
[is_on, file] = diary ();
diary off
is_on, file
function names = callers ()
  stack = dbstack ();
  names = stack(1).name;
end
callers ()
isdebugmode ()
