"""Live sessions: decide, commit, publish."""
