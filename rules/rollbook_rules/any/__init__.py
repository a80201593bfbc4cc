"""A game that assumes no rule book: each sheet brings its own numbers and dice."""
