"""Loopback servers that stand in for the real services, for the real SDKs to call."""
