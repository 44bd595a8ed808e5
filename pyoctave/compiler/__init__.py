"""A syntax tree to Python code objects."""
