"""A figure model of plain objects, and its Matplotlib renderer."""
