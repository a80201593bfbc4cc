"""Live dice favour no face."""

from collections import Counter

from rollbook import randomness


def test_every_face_comes_up_about_as_often():
    counts = Counter(randomness.roll_die(20) for _ in range(100_000))
    assert sorted(counts) == list(range(1, 21))
    # Seven standard deviations: a fair die fails less than once in ten billion runs.
    assert all(abs(count - 5000) < 490 for count in counts.values())


def test_a_number_that_would_favour_low_faces_is_drawn_again(monkeypatch):
    monkeypatch.setattr(
        randomness, "_unused", [randomness.SPAN - 5, randomness.SPAN - 4, randomness.SPAN - 1]
    )
    assert randomness.roll_die(6) == 6
