warning ("off", "all");
set (0, "defaultfigurevisible", "off");
h = plot (1:2, "r", 1:2, 1:2, "LineWidth", 2, 1:2, 2:3, "o;third;");
disp (cell2mat (get (h, "color")))
get (h, {"linewidth", "LineStyle", "marker", "displayname"})
set (h, {"linewidth"}, {1; 2; 3});
disp (cell2mat (get (h, "linew"))')
set (h(1), struct ("Color", "#FF8000", "YData", [4; 5]));
disp (get (h(1), "color")), disp (get (h(1), "ydata"))
disp (get (gca, "children")' == h(end:-1:1)')
disp (findobj (gca, "linewidth", 2) == h(2))
disp (numel (findobj ("type", "line", "-not", "marker", "o")))
delete (h(2));
disp (ishandle (h'))
disp ([ancestor(h(1), "figure"), isaxes(gca), isfigure(gca), ishold()])
title ("gone"); plot (1:2);
disp (isempty (get (get (gca, "title"), "string")))
plot ([1 2; 3 4]);
disp (get (legend ("a", "b", "Location", "SouthEast"), "string"))
set (0, "DefaultLineLineWidth", 4);
disp (get (plot (1:2), "linewidth"))
p = fill ([0 1 1], [0 0 1], "r");
disp (get (p, "vertices")), disp (get (p, "faces"))
set (p, "Vertices", [0 0; 2 0; 2 2]);
disp (get (p, "xdata")')
setappdata (gcf, "kept", 7); disp (getappdata (gcf, "kept"))
figure (5); figure; disp (gcf), close; disp (gcf)
close all; disp (isempty (get (0, "children")))
