% Error numbers, accounts and resources.
errno (0);
fopen ("no such file");
errno () == errno ("ENOENT")
errno ("nothing")
errno_list ().EACCES
fieldnames (getrusage ())'
isequal (getpwuid (getuid ()).uid, getuid ())
fieldnames (getgrgid (getgid ()))'
getpwnam ("no such user")
javachk ("jvm").identifier
old = optimize_range (false), optimize_range ()
