"""Dice: where faces come from, the notation, and exact odds."""
