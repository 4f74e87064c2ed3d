"""The moving picture: reading.py turns events into a scene, and drawing.py a scene into HTML."""
