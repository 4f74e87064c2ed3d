"""Agents, their gateway and the two architectures. Start at single.py and separated.py."""
