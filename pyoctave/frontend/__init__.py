"""The command line, the REPL, the debugger and the Jupyter kernel."""
