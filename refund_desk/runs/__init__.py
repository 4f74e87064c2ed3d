"""A scenario played and judged, and runs as text and as files."""
