% Transforms, convolution and filters.
show = @(x) printf('%s: %s\n', mat2str(size(x)), sprintf('%.5f ', round(double(x) * 1e7) / 1e7 + 0));
both = @(z) show([real(z); imag(z)]);
both(fft([1 2 4 3 7])), both(fft([1 2; 3 4], 3, 2)), both(fft2([1 2 5; 3 4 9])), show(ifftn(fftn(magic(3))))
show(fftshift(1:5)), show(ifftshift(magic(3), 2)), disp(class(fft(single(1:2))))
show(conv([1 2], [1; 1; 1])), show(conv(1:4, [1 1], 'same')), show(fftconv([1 2], [1 3]))
show(conv2(magic(4), [1 2; 3 4], 'same')), show(conv2([1 2], [1 1 1], magic(3), 'valid'))
show(convn(ones(2, 2, 2), cat(3, 1, 2))), show(filter2([1 2; 3 4], magic(3)))
[y, state] = filter([1 2 3], [2 1], [1 2; 3 4; 5 6], [1 2; 3 4]); show(y), show(state)
show(filter([1 1], 1, magic(3), [], 2))
[h, w] = freqz([1 1], [1 0.5], 4); both(h), show(w)
show(periodogram([1 2 4 3 1], hamming(5), 4, 10)), show([hanning(4) blackman(4) bartlett(4)])
show(unwrap([0 4 8 1 NaN 9])), show(detrend([1 3 2 7])), show(sinc([0 0.5]))
try, filter(1, [0 1], 1); catch e, disp(e.message), end
both(conv2([1 i; 2 3], [i 2; 1 - i, 4])), both(filter([1 i], [1 0.5i], [1 2 i]))
