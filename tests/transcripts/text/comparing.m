strcmp ({"a", [1 2], "b"}, "b"), strcmp ({"a"; "b"}, ["a"; "c"]), strcmp ("a", 97)
strcmp ({"a", {"a"}}, "a"), strcmp ({"", "a"(1:0)}, ""), strcmpi ({"AB", "x"}, "ab"), strncmp ({"abc", "a"}, "abd", 2)
strncmpi ("ABx", "aby", 2)
try, strcmp ({"a", "b"}, {"a"; "b"}), catch failure, disp (failure.message), end
startsWith ({"data.m", "x.m"}, "DATA", "IgnoreCase", true), endsWith ("a.m", {".c", ".m"})
strfind ("abababa", "aba"), strfind ("abababa", "aba", "overlaps", false), strfind ({"ab", "c"}, "b")
strrep ("abababa", "aba", "x"), strrep ({"a-b"}, "-", "+"), erase ("abcd", {"bc", "d"})
index ("banana", "an"), rindex ("banana", "an"), strchr ("banana", "bn")
findstr ("an", "banana"), strmatch ("ap", {"apple", "pear", "ap"})
