"""What the simulator knows of warranties in particular."""
