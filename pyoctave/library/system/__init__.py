"""Folders, file names, the environment and the version."""
