"""The guided talk: its file, the runs behind each beat, and what those runs let it claim."""
