"""Plot commands, graphics handles, colormaps and colour conversion."""
