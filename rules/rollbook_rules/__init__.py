"""The rules of the games: no I/O, no clock and no randomness of their own."""
