"""Postgres, the only store and the only authority."""
