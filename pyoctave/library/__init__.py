"""The built-in functions, a package to an area and a module to a topic."""
