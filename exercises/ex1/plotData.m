function plotData(x, y)
  % plotData(x, y) draws energy y against sunshine x in a new figure, a cross for each day.

  figure;
  plot(x, y, 'rx', 'MarkerSize', 7);
  xlabel('Sunshine (hours)');
  ylabel('Energy (MWh)');
end
