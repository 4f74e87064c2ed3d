"""Agents that are not ours: the shop served to them over MCP, and their runs judged."""
