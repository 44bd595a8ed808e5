% Callbacks that run with no user: at creation and at deletion.
warning ("off", "all");
set (0, "defaultfigurevisible", "off");
f = figure ("DeleteFcn", {@(h, event, word) disp (word), "figure"});
made = @(h, event) disp (["made ", get(h, "type")]);
gone = @(h, event) printf ("gone %s %d %d\n", get (h, "beingdeleted"), gcbo == h, gcbf == f);
h = line ("CreateFcn", made, "DeleteFcn", gone);
disp (get (h, "beingdeleted")), disp (isempty (gcbo))
delete (h);
plot (1:3, "DeleteFcn", "disp ('replaced')"); plot (1:2);
h = line ("DeleteFcn", @(h, event) error ("only shown"));
delete (h); disp (ishghandle (h))
other = line (); h = line ("DeleteFcn", @(h, event) delete (other));
delete (h); disp (ishghandle (other))
set (gca, "LooseInset", [0.2 0.2 0.1 0.3]); disp (get (gca, "position"))
line ("DeleteFcn", "disp ('line')"); set (gca, "DeleteFcn", "disp ('axes')");
close (f)
set (0, "DefaultFigureCreateFcn", made);
gcf;
