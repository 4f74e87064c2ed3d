"""Scenarios while they are being edited."""
