"""Turn order, for any game whose combatants act one after another by initiative."""
