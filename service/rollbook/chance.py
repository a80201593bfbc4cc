"""Live dice."""

import secrets


def roll_die(sides: int) -> int:
    """A face from the operating system's generator."""
    return secrets.randbelow(sides) + 1
