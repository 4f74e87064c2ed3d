"""What runs any agent: the loop, a turn's steps and events, and the world that they act on."""
