% Bytes in a source file that are not UTF-8 are replaced, one by one.
fid = fopen ("older.m", "w");
fwrite (fid, ["function s = older () % caf" char(233) "\n  s = 'a" char([228 184]) "b" char([252 195 188]) "';\nend\n"]);
fclose (fid);
disp (double (older ()))
[~, id] = lastwarn ()
