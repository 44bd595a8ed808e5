warning ("off", "all");
set (0, "defaultfigurevisible", "off");
function show (varargin)
  for name = varargin
    value = get (gca, name{1});
    if (iscell (value)), value = strjoin (value', " "); elseif (! ischar (value)), value = mat2str (value, 5); end
    printf ("%s: %s\n", name{1}, value);
  end
end
plot ([1 3.3 7.2]); show xlim ylim xtick yticklabel box
plot ([5 5]); show ylim ytick
plot ([0 0]); show ylim
plot ([0 14.1], [0 35.4]); show xtick ytick
plot ([0 1e6], [1 NaN]); show xticklabel
loglog ([2 300], [1e-3 1e2]); show xlim ylim xticklabel xminortick
semilogy ([-2 -30]); show ylim yticklabel
plot (1:10); xlim ([2 Inf]); show xlim xlimmode
xlim ([0.3 7.7]); show xtick
plot ([1.5 9.5]); axis tight; show ylim ylimmode
hold on; plot (1:12); show xlim ylim
hold off; plot ([1.5 9.5]); axis equal; show xlim ylim dataaspectratio
axis ([0 1 2 3]); disp (axis ())
imagesc ([1 2; 3 16]); show xlim clim ydir layer
imagesc ([0 10], [5 1], ones (3)); show xlim ylim clim
axis image off; show visible dataaspectratio
t = [-2.2 2.2];
imagesc (t, t, eye (9)); hold on; plot ([0 4.3], [0 1]); show xlim ylim
hold off; plot ([0 4.3], [0 1]); hold on; contour (t, t, eye (2)); show xlim xlimmode
hold off; surf ([1 2; 3 9]); show view zlim clim xgrid box
view ([1 1 1]); show view
bar ([3 1 2]); show xlim ylim xtick
area ([1 2; 3 4]); show ylim
xticks ([1 2]); xticklabels ([5 6]); show xticklabel xtickmode
subplot (2, 2, 1); show position
subplot (5, 4, [1 2]); show position
disp (numel (get (gcf, "children")))
