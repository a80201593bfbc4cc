"""The die and the damage roll, enumerated face by face, against tables that were worked out separately."""

from collections import Counter

import pytest

from rollbook_rules.dice.kinds import OPEN_D6
from rollbook_rules.refusal import Invalid
from tests.rules.rip.cast import table

LONGEST_THROW = 10


def _enumerate_die():
    """Each value's chance in percent, and the shortest faces that give it."""
    chances, shortest, throws = Counter(), {}, [()]
    for faces in throws:
        left = iter(faces)
        try:
            value = OPEN_D6.throw(lambda sides, left=left: next(left))
        except StopIteration:
            if len(faces) < LONGEST_THROW:
                throws.extend((*faces, face) for face in range(1, 7))
        else:
            chances[value] += 100 / 6 ** len(faces)
            shortest.setdefault(value, faces)
    return chances, shortest


CHANCES, FACES = _enumerate_die()


def test_the_die_has_its_exact_distribution():
    exact = [0.4760, 0.4759, 0.4695, 0.4651, 0.2336, 2.8560, 2.8553, 2.8167, 2.7908, 1.4018, 17.1361]
    exact += [17.1318, 16.9003, 16.7449, 8.4109, 2.8167, 2.7908, 1.4018, 0.4695, 0.4651, 0.2336, 0.0782]
    assert [CHANCES[value] for value in range(-8, 14)] == pytest.approx(exact, abs=1e-4)
    assert sum(value * chance for value, chance in CHANCES.items()) / 100 == pytest.approx(81 / 25, abs=1e-4)


@pytest.mark.parametrize(
    ("net", "fate", "reroll", "exact"),
    [
        (-4, 0, "cumulative", [91.59, 8.36, 0.05, 0.00, 0.00]),
        (0, 0, "cumulative", [32.40, 63.35, 4.09, 0.16, 0.00]),
        (1, 0, "cumulative", [15.26, 73.36, 10.66, 0.69, 0.03]),
        (4, 0, "cumulative", [8.26, 31.63, 30.73, 19.68, 8.40]),
        (8, 0, "cumulative", [1.85, 8.53, 10.11, 13.03, 11.85]),
        (4, 1, "cumulative", [8.26, 33.52, 42.89, 14.70, 0.64]),
        (8, 2, "cumulative", [1.85, 11.36, 19.83, 53.79, 13.05]),
        (4, 0, "flat", [8.26, 31.63, 29.78, 15.03, 7.58]),
        (8, 2, "flat", [1.85, 11.36, 13.25, 11.23, 9.51]),
    ],
)
def test_the_damage_roll_has_its_exact_distribution(net, fate, reroll, exact):
    game = table({"damage_reroll": reroll}, bob={"toughness": 4, "fate": fate, "wounds": 10_000})
    points, so_far, reach = Counter(), (), 1.0
    for _ in exact:
        goes_on = 0.0
        for value, chance in CHANCES.items():
            faces = (*so_far, *FACES[value])
            try:
                harm = game.do(
                    "rip.harm", targets=["bob"], attack_strength=4 + net, armour_counts=False, faces=faces
                )
            except Invalid as refusal:
                assert refusal.code == "face_needed"
                goes_on, longer = goes_on + chance / 100, faces
            else:
                points[harm.one("rip.struck")["points"]] += reach * chance
        so_far, reach = longer, reach * goes_on
    assert [points[number] for number in range(5)] == pytest.approx(exact, abs=0.006)
