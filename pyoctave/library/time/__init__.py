"""Clocks, dates and calendars."""
