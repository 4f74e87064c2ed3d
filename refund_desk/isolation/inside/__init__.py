"""All that an agent's process is given. It imports the standard library, and nothing of ours."""
