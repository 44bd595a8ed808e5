printf("%.6f\n", datenum(2001, 9, 9, 1, 46, 40), datenum([2000 14 35]), datenum("3/10/2015"))
printf("%.9f ", datevec(730736.65149)); disp("")
for code = 0:31, disp(datestr(730736.65149, code)), end
disp(datestr([730736; 730800], "dddd d mmmm yyyy")), disp(datestr(0.5)), disp(datestr(730736))
disp(datestr([2000 12 31 23 59 59.9996])), disp(datestr([2000 1 2 3 4 5.25], "SS.FFF"))
for s = {"07-Sep-2000 15:38:09", "Mar.15,2001", "2001/03/15", "1998-07-19T15:03:47Z"}
  disp(datevec(s{1}))
end
disp(datevec("4.3.05 3:07 PM", "dd.mm.yy HH:MM PM", 1900))
disp(datestr(addtodate(datenum(2001, 1, 31), [1; 13], "month")))
[n, name] = weekday(738426, "long")
disp(eomday([1900 2000], 2)), disp(is_leap_year([1900 2000 2024]))
disp(etime([2000 1 2 0 0 1.5], [2000 1 1 0 0 0]))
calendar(2000, 10)
try, datevec("someday"), catch e, disp(e.message), end
