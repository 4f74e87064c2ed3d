"""Room mode: an audience writes notes, and a wall counts what each architecture paid."""
