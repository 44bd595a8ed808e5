"""The operators as functions, concatenation and bit operations."""
