"""Read-only queries over a session's log: pages of actions, changes, totals and recaps."""
