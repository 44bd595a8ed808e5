"""Strings and char arrays."""
