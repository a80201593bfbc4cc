"""The odds of a command, found by running its own `decide` on every outcome of its dice."""
