"""Agents, their gateway and the two architectures. Start at single.py and separated.py."""

from refund_desk import aliases

aliases.forward(__name__)  # keeps old names such as `agents.loop` working
