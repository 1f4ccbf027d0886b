"""From two logical forms to the edits that would turn one into the other."""
