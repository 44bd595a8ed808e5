1;
function show (varargin)
  printf ("<%s>", varargin{:});
  printf ("\n");
end
show a b % comment
show -1 ==2 *.m ../up @f
show 'a b'c "d\te" f\tg
show a(1, 2) [x  y], show next; show 'p;%q'
show a ... comment
  b
show a(1 ...
  b c
