"""Cell arrays, structs and maps."""
