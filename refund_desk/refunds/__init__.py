"""What the simulator knows of refunds in particular."""
