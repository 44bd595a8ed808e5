for x = {1, single(1i), int8(1), true, 'a', {}, struct(), @sin}
  v = x{1};
  printf('%-16s', class(v));
  disp([isnumeric(v), isfloat(v), isinteger(v), islogical(v), ischar(v), iscell(v), isstruct(v), isreal(v), iscomplex(v)])
end
isa(int8(1), {'integer', 'float'; 'numeric', 'int8'})
int8([-200.5 -0.5 2.5 NaN 127.5]), uint8(-3), int32(2.5), double('a'), double(int8(-3)), logical([2 0])
complex([1 2], 0), cast(1, 'like', single(1i)), cast(97, 'char')
disp(typeinfo(single(eye(2)))), disp(typeinfo(double(sparse(true))))
typecast(single(1), 'uint32'), typecast(uint8([97; 98]), 'char'), swapbytes(uint16([1 2]))
bitpack(bitunpack(uint8([5 1])), 'uint16')
try, double({1}); catch err, disp(err.message); end
try, logical(NaN); catch err, disp(err.message); end
try, int8(1i); catch err, disp(err.message); end
try, cast(1, 'foo'); catch err, disp(err.message); end
try, typecast(uint8([1 2 3]), 'uint16'); catch err, disp(err.message); end
