"""Printing values and formatting numbers."""
