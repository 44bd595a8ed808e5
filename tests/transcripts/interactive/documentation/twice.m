% Copyright nobody

function r = twice (x)
  %TWICE  Double a number.  Any number.
  %   r = twice (x)
  %
  %   Further words.
  if (nargin < 1)
    print_usage ();
  end
  r = 2 * x;
end
