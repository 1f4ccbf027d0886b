"""Results as a page, as tables and as text for the terminal."""
