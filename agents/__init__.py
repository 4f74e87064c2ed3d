"""Agents, their gateway and the two architectures. Start at single.py and separated.py."""

import refund_desk  # noqa: F401  (makes the modules that have moved importable by their old names)
