tm = gmtime(1e9 + 0.25)
disp(strftime("%Y-%m-%d %H:%M:%S|%a %B %e %j|%I %p|%-d %_m %^b|%U %W %V %G|%D %T %%", tm))
puts(asctime(tm)); printf("%.2f\n", mktime(localtime(1e9 + 0.25)));
[tm, next] = strptime("29 Feb 2020 3:04 pm and more", "%d %b %Y %I:%M %p");
disp([tm.year, tm.mon, tm.mday, tm.hour, tm.min, tm.wday, tm.yday, next])
[~, next] = strptime("xx", "%H")
try, toc, catch e, disp(e.message), end
tic; id = tic; disp(class(id)), disp([toc >= 0, toc(id) < 60, cputime > 0])
disp([abs(now - datenum(clock)) < 1e-3, numel(date), time > 1e9])
