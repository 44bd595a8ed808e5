"""What compiled code runs on: workspaces, calls, the load path, the built-in registry."""
