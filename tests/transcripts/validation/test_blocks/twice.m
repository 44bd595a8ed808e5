function y = twice(x)
  y = 2 * x;
end
%!assert (twice (1), 2)
%!shared a
%! a = 3;
%!test
%! a = twice (a);
%!function y = thrice (x)
%!  y = 3 * x;
%!endfunction
%!assert (thrice (a), 18)
%!error <undefined> twice ()
%!error id=my:id error ("my:id", "text")
%!warning <careful> warning ("careful")
%!xtest
%! error ("known")
%!testif ; false
%! error ("skipped")
%!demo
%! twice (4)
