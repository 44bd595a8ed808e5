for method = {"md2", "md4", "md5", "sha1", "sha256"}
  disp (hash (method{1}, repmat ("pyoctave ", 1, 9)))
end
base64_decode (base64_encode ([1 2 3 4]), [2 2])
matlab.net.base64encode ("abc"), matlab.net.base64decode ("YWJj")
unicode2native ("aä", "latin1"), unicode2native ("a", "UTF-16"), native2unicode ([97 228], "latin1")
unicode_idx ("aäb"), undo_string_escapes (do_string_escapes ('a\tb\"'))
isvarname ("for"), matlab.lang.makeValidName ({"1a", "for", "a b-c"})
matlab.lang.makeUniqueStrings ({"a", "a", "a_1"}), genvarname ("x", {"x", "x1"}), symvar ("x^2 + sin (y) * pi")
