1;
function read(varargin)
  p = inputParser(); p.FunctionName = "read";
  p.addRequired("n", @isnumeric);
  addOptional(p, "step", 1, @isnumeric);
  p.addParameter("Rate", 0.1, @isscalar);
  p.addParameter("Range", 9);
  p.addSwitch("verbose");
  try
    p.parse(varargin{:});
    disp(p.Results), disp(strjoin(p.UsingDefaults))
  catch e
    disp(e.message)
  end
end
read(3), read(3, 2, "rate", 5, "verbose"), read(3, "ran", 4), read(3, struct("Rate", 2))
read("x"), read(3, "ra", 4), read(3, "other", 4), read(3, 2, "Rate"), read(3, "Rate", 1:2)
p = inputParser(); p.KeepUnmatched = true; p.addParameter("a", 1); p.parse("b", 2);
disp(p.Unmatched), p
