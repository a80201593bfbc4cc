"""What a server tells its operator, and a way to hold its work still while a test looks."""

import asyncio
import json
from contextlib import contextmanager

import asyncpg
from prometheus_client.parser import text_string_to_metric_families


def metric(server, name, **labels):
    """Over a new connection, which any worker may take."""
    text = server.http.get("/metrics", headers={"Connection": "close"}).text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


def log_lines(server):
    announcements = ("Rollbook is at ", "The admin token is in ")
    return [json.loads(line) for line in server.output().splitlines() if not line.startswith(announcements)]


@contextmanager
def holding(url, statement):
    """Keep a statement's locks until the end of the block."""
    with asyncio.Runner() as runner:
        connection = runner.run(asyncpg.connect(url))
        try:
            runner.run(connection.execute(f"BEGIN; {statement}"))
            yield
        finally:
            runner.run(connection.close())


def commits_held(url):
    return holding(url, "LOCK events IN SHARE MODE")
