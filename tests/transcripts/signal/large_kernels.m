a = reshape (mod ((1:120) * 7, 11), 6, 5, 4);
b = reshape (mod ((1:80) * 3, 5), 5, 4, 4);
convn (a, b + 1, "valid")
convn (a, b(:, :, 1:3), "valid")
conv2 (a(:, :, 1) + 2i, b(:, :, 1) * 1i, "valid")
class (conv2 (single (a(:, :, 1)), b(:, :, 1), "valid"))
a(1) = NaN;
convn (a, b + 1, "valid")
size (convn (b, a, "valid"))
