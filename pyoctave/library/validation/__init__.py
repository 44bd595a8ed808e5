"""Assertions, tests, and checks on the arguments of users' functions."""
