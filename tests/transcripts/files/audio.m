% WAV files and the mu-law code.
y = [0 0.5 -0.5 1 -1 0.123456 -0.123456 1.5 1e-5]';
for bits = [8 16 24 32 64]
  audiowrite ("a.wav", y, 8000, "BitsPerSample", bits);
  native = audioread ("a.wav", "native");
  printf ("%.10g ", audioread ("a.wav"), native);
  printf ("%s %d\n", class (native), audioinfo ("a.wav").BitsPerSample);
end
audiowrite ("b.wav", int16 ([1 2; -300 32767; 5 6]), 44100, "Title", "Odd", "Comment", "even");
[z, rate] = audioread ("b.wav", [2 Inf], "native")
info = rmfield (audioinfo ("b.wav"), "Filename")
audiowrite ("c.wav", uint8 ([0 1 128 255]), 8000);
audioread ("c.wav", [2 3])
try, audioread ("c.wav", [2 30]); catch problem, disp (problem.message); end
try, audioread ("missing.wav"); catch problem, disp (problem.message); end
try, audiowrite ("c.wav", 1, -1); catch problem, disp (problem.message); end
lin2mu ([0 1 -1 0.5 0.01 -0.001 1e-4 Inf -Inf])
lin2mu ([0 100 -128], 8)
mu2lin ([0 1 100 128 200 255])
mu2lin (0:25:250, 8)
mu2lin (0:50:250, 16)
