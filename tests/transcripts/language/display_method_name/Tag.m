classdef Tag
  methods
    function display (this)
      printf ("<%s>\n", inputname (1));
    end
  end
end
