"""From the files that users bring to annotated sentences."""
