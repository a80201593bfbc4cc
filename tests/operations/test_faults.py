"""The fault harness in short, and proof that its checker can fail. `make faults` is the long run."""

from copy import deepcopy

import pytest
import uvloop

from tests.operations.faults import rig
from tests.operations.faults.checker import breaches
from tests.operations.faults.run import Plan, run

FORGET_KEYS = (
    "CREATE FUNCTION forget() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.key = NULL; RETURN NEW; END'",
    "CREATE TRIGGER forget BEFORE INSERT ON actions FOR EACH ROW EXECUTE FUNCTION forget()",
)


@pytest.fixture(scope="module")
def outcome():
    return uvloop.run(run(Plan(seed=1, tables=4, commands=1500, faults=len(rig.FAULTS))))


def kinds_of(found):
    return {line.partition(":")[0] for line in found}


def test_no_fault_loses_doubles_or_reorders_anything(outcome):
    assert breaches(outcome.records) == []
    assert outcome.tracebacks == []


def test_the_faults_reach_the_clients(outcome):
    assert len(outcome.faults) == len(rig.FAULTS)
    for sign in ("answered from the key", "retries: outcome_unknown", "sockets resumed", "undos"):
        assert outcome.tally[sign], sign


def test_the_checker_catches_a_store_that_forgets_idempotency_keys():
    kinds = (rig.lose_a_reply_to_a_client, rig.lose_a_reply_from_postgres)
    outcome = uvloop.run(run(Plan(seed=2, tables=1, commands=60, faults=4, kinds=kinds, bug=FORGET_KEYS)))
    assert "doubled" in kinds_of(breaches(outcome.records))


def drop_the_last_row(record):
    record.rows.pop()


def skip_a_seq(record):
    record.rows[-1] = record.rows[-1]._replace(seq=len(record.rows) + 1)


def show_a_client_other_dice(record):
    ref, sight = record.acknowledged.popitem()
    record.acknowledged[ref] = sight._replace(digest=b"other dice")


def store_a_refused_command(record):
    record.acknowledged.popitem()


def swap_two_deliveries(record):
    sights = record.subscriptions[0].sights
    sights[5], sights[6] = sights[6], sights[5]


def deliver_twice(record):
    record.subscriptions[1].sights.append(record.subscriptions[1].sights[-1])


def leak_secrets_in_both_log_and_feed(record):
    record.subscriptions[1].sights = record.logs["spectator"] = record.logs["gm"]


def let_a_process_drift(record):
    record.live[1]["characters"].pop("troll")


@pytest.mark.parametrize(
    ("spoil", "kind"),
    [
        (drop_the_last_row, "lost"),
        (skip_a_seq, "hole"),
        (show_a_client_other_dice, "altered"),
        (store_a_refused_command, "unasked"),
        (swap_two_deliveries, "misdelivered"),
        (deliver_twice, "misdelivered"),
        (leak_secrets_in_both_log_and_feed, "misdelivered"),
        (let_a_process_drift, "diverged"),
    ],
)
def test_the_checker_names_each_kind_of_breach(outcome, spoil, kind):
    record = deepcopy(outcome.records[0])
    spoil(record)
    assert kind in kinds_of(breaches([record]))
