"""Making, measuring, rearranging, sorting and searching arrays of any class."""
