"""Draw the figure model with Matplotlib. Nothing imports this until a figure is shown or saved."""
