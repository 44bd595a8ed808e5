A = ones(2, 3, 4);
size(A), size(A, [3 1 5]), size(A, 2, 1)
[m, n] = size(A)
[m, n, p, q] = size(A); disp([m n p q])
disp([numel(A), numel(A, ':', [1 2]), length(A), length(zeros(0, 3)), ndims(A), rows(A), columns(A)])
for x = {1, [], 1:3, [1; 2], zeros(1, 0), A, 'ab', {1}}
  v = x{1};
  disp([isempty(v), isscalar(v), isvector(v), isrow(v), iscolumn(v), ismatrix(v), issquare(v)])
end
disp([size_equal([1 2], {3, 4}), size_equal(1, 2, [])])
[err, a, b] = common_size([1 2], 5)
disp([sizeof(int16([1 2 3])), sizeof({1, 'ab'}), sizeof(eye(3))])
try, size(A, 0); catch err, disp(err.message); end
try, [m, n] = size(A, 1); catch err, disp(err.message); end
