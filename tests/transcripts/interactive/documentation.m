[text, form] = get_help_text ("twice")
[text, form] = get_help_text ("no_such_function")
text = help ("twice")
get_first_help_sentence ("twice")
get_first_help_sentence ("twice", 12)
type -q twice
x = [1 2];
type x
which x
isempty (which ("no_such_function"))
try, twice (), catch err, disp (err.identifier), disp (err.message), end
try, help no_such_function, catch err, disp (err.message), end
