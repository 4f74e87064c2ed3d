"""One scenario in both architectures, lined up step by step."""
