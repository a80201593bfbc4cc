"""The commands that every game has, with their events."""
