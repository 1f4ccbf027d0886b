"""The phrases that can be scored, and how text is read as one."""
