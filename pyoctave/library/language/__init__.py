"""The interpreter itself: evaluation, errors, functions, variables and classes."""
