"""What the games share: the table, the roster, encounters, effects, the clock and secrecy."""
