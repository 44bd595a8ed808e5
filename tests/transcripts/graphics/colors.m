warning ("off", "all");
set (0, "defaultfigurevisible", "off");
names = {"autumn", "bone", "colorcube", "cool", "copper", "cubehelix", "flag", "gray", "hot", ...
  "hsv", "jet", "lines", "ocean", "pink", "prism", "rainbow", "spring", "summer", "turbo", ...
  "viridis", "white", "winter"};
for name = names
  printf ("%s %d %s\n", name{1}, rows (feval (name{1})), sprintf ("%.0f ", 997 * feval (name{1}, 9)));
end
colormap (gray (4)); disp (rows (jet ())), disp (colormap ())
rgb = uint8 (cat (3, [10 0], [200 0], [30 255]));
rgb2gray (rgb)
rgb2hsv (rgb)
hsv2rgb ([1 0.5 0.5; 0.2 0.5 0.5])
[x, map] = rgb2ind (rgb)
ind2rgb (x, map)
ind2gray (uint8 ([1 2]), jet (3))
gray2ind ([0 0.5 1], 4)
im2double (rgb(:, :, 2))
brighten (gray (3), 0.5)
[line, color, marker] = colstyle ("r--o")
