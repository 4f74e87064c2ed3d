"""Each agent in a process of its own, behind a token, the gateway and a sandbox."""
