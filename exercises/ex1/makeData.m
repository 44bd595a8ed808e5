% Write the two data files of this exercise. The seed makes them the same every time.

rng(1);
folder = fileparts(mfilename('fullpath'));

% Days at a solar farm: hours of sunshine, and energy in megawatt-hours.
sunshine = 1 + 12 * rand(80, 1);
energy = 3 + 1.6 * sunshine + 1.5 * randn(80, 1);
file = fopen(fullfile(folder, 'ex1data1.txt'), 'w');
fprintf(file, '%.2f,%.2f\n', [sunshine, energy]');
fclose(file);

% Second-hand cars: kilometres driven, age in years, and price.
age = randi(12, 50, 1);
distance = round(age .* (6000 + 12000 * rand(50, 1)));
price = 10 * round((27000 - 0.05 * distance - 1100 * age + 900 * randn(50, 1)) / 10);
file = fopen(fullfile(folder, 'ex1data2.txt'), 'w');
fprintf(file, '%d,%d,%d\n', [distance, age, price]');
fclose(file);
