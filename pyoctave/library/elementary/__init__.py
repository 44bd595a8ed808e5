"""Elementary mathematics: element-wise functions, reductions and number theory."""
