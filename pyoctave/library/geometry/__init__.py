"""Triangulations, hulls and polygons."""
