"""Interpolation and piecewise polynomials."""
