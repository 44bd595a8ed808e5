"""What a value is, and the operators, indexing and concatenation on values."""
