%!test
%! error ("first")
%!error <other> error ("second")
%!assert (true)
