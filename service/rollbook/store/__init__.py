"""Storage in Postgres, which is the only store and the only authority."""
