% A display method learns the name of what is shown from inputname.
a = Tag ()
a
Tag ()
c = {a};
c{1}
[x, y] = deal (a, a)
deal (a)
display (a)
display (Tag ())
