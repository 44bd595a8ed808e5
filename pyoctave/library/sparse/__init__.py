"""Sparse matrices: building, ordering and solving."""
