"""The server process: start-up, workers, protocols, logging and the private Postgres cluster."""
