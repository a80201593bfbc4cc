"""Rollbook: the referee and the record of a tabletop game."""
