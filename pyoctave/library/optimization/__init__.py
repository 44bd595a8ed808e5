"""Minimizers, root finders and mathematical programming."""
