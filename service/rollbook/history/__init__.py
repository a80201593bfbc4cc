"""Which events are in effect, and how undo, redo, amend and rewind change that. Pure."""
