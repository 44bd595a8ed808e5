"""What `format` and its kin set."""

from __future__ import annotations


class Settings:
    """A session's choices about how values print."""

    def __init__(self) -> None:
        self.name = "short"  # as `format` reports it
        self.mode = "fixed"  # or e, g, eng, bank, rat, +, free, none, hex, bit, native-hex...
        self.precision = 5
        self.signs = "+- "  # what `format +` prints for positive, negative and zero
        self.compact = False
        self.uppercase = False
        self.fixed_point_format = False
        self.print_empty_dimensions = True
        self.print_struct_array_contents = False
        self.split_long_rows = True
        self.struct_levels_to_print = 2
        self.width = 80
        self.height = 24

    @property
    def gap(self) -> str:
        """The blank line that `format compact` leaves out."""
        return "" if self.compact else "\n"
