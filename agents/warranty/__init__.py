"""The warranty desk's agents. Start at architectures.py."""
