"""Scenarios: their fields, files, share links and library."""
