"""A visitor plays one agent, and the real gateway, types, routing and store answer."""
