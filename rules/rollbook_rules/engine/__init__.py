"""What every game is made of: state, commands and events, the table that decides them, and `RuleSystem`."""
