reshape(1:6, [], 2), reshape('abcd', [2 2]), vec([1 2; 3 4])'
A = reshape(1:24, 2, 3, 4);
B = permute(A, [3 1 2]); size(B), B(:, :, 1), isequal(ipermute(B, [3 1 2]), A)
squeeze(A(1, 1, :))', size(shiftdim(A, 1)), size(shiftdim(A, -1)), size(pagetranspose(A))
[v, n] = shiftdim(A(1, 1, :)); disp([v' n])
resize([1 2; 3 4], 3, 1), postpad(1:2, 4, 7), prepad(1:3, 2), prepad([1 2], 2, 0, 1)
flip([1 2; 3 4]), fliplr('abc'), flipud(eye(2)), rot90([1 2; 3 4]), rot90(eye(2)), rotdim([1 2], -1)
circshift(1:5, 2), circshift([1 2; 3 4], [1 -1]), circshift('abc', -1)
sub2ind([3 4], [1 2], [2 4]), sub2ind([3 4], 2, 3)
[r, c] = ind2sub([3 4], 8)
[r, c] = ind2sub([2 3 2], [1 12])
disp([isindex(0), isindex([1 3], 2), isindex([1 3])])
try, reshape(1:4, 3, 2); catch err, disp(err.message); end
try, reshape(1:4, [], 3); catch err, disp(err.message); end
try, permute(A, [1 1 2]); catch err, disp(err.message); end
try, sub2ind([2 3], 1, 4); catch err, disp(err.message); end
try, sub2ind([2 3], 0, 1); catch err, disp(err.message); end
