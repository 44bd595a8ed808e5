"""Transforms, filters and windows."""
