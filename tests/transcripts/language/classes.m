a = Account('ann'); same = a; same.pay(30); pay(a, 500);
disp([a.balance Account.LIMIT Account.opened(7).balance])
a
try, a.owner = 'x'; catch e, disp(e.message), end
try, a.capped(1); catch e, disp(e.message), end
try, a.nothing; catch e, disp(e.message), end
s = Savings('bo'); s.pay(4); printf('%s %d %d\n', s.owner, s.balance, isa(s, 'Account'));
clear s
m = Money(10.4); n = m; n.cents = 250.6; disp(m), m + n
m(3) = n; disp([m.cents])
disp(properties(a)'), disp([isobject(a), ismethod(a, 'pay'), isprop(a, 'owner')])
o = Old([1 2 3]); o(2) = 5; disp([o(end) o(2) total(o)]), disp(class(o))
y = Young(); disp([total(y) isa(y, 'Old')])
disp(shapes.flat.square(3)), f = @shapes.flat.square; disp(f(4))
disp(reveal())
