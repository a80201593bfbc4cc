"""Kalle Marjola's RIP, Roleplaying the Infinite Possibilities: a file for each topic of its rule book."""
