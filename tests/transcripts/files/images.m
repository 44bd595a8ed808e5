% Images keep their class, palette, transparency and pages.
warning('off', 'all');
colour = uint8(reshape(1:24, 2, 4, 3) * 10);
for name = {'a.png', 'a.bmp', 'a.tif', 'a.ppm'}
  imwrite(colour, name{1}); disp(isequal(imread(name{1}), colour))
end
imwrite([0 0.5 1 2], 'g.png'); gray = imread('g.png')
imwrite([true false], 'b.png'); disp(class(imread('b.png')))
imwrite([1 2 3], [1 0 0; 0 1 0; 0 0 0.2], 'i.png'); [indices, map] = imread('i.png')
imwrite(uint8([1 2]), 't.png', 'Alpha', uint8([3 4])); [~, ~, alpha] = imread('t.png')
imwrite(colour, 'p.tif'); imwrite(colour + 1, 'p.tif', 'WriteMode', 'append');
disp(size(imread('p.tif', 'Index', 'all')))
disp(imread('a.png', 'PixelRegion', {[1 2], [1 2 4]})(:, :, 1))
facts = imfinfo('a.png'); printf('%s %d %d %s\n', facts.Format, facts.Width, facts.Height, facts.ColorType);
try, imread('missing.png'); catch failure, disp(failure.message), end
