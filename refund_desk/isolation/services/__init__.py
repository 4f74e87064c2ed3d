"""The same agents and gateway as HTTP services, which is how `deploy/` runs them."""
