[first, last, extents, match, tokens, names, split] = regexp ("é a1 b", '(?<word>[a-z])(\d)?')
names(2).word
regexp ("key = value", '(\w+) = (\w+)', "tokens", "once")
regexp ("xab cb db", '(?<=xa|c)b'), regexp ("aB", 'a(?i)b'), regexp ("a b", '\<.', "match")
regexp ("a\nb\n", '^', "emptymatch", "lineanchors"), regexpi ({"Ab", "c"}, "a")
regexp ("a-1]", '[][:alpha:]\d-]+', "match", "once"), regexp ("ab", 'a\Kb', "match", "once")
regexp ("ab", "a # first\n b", "freespacing")
regexprep ("John Smith", '(\w+) (\w+)', '$2,\t$1'), regexprep ("abc", 'b*', "-", "emptymatch")
regexprep ({"ab", "b"}, {"a", "b"}, {"b", "c"}), regexprep ("aA", "a", "-", "ignorecase", "once")
regexptranslate ("escape", "a.b*"), regexptranslate ("wildcard", "*.m")
try, regexp ("a", "("), catch failure, disp (failure.message), end
regexp ("ab", "a", "matches")
