"""Hot loops and functions to machine code, through LLVM."""
