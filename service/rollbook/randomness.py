"""Live dice, from the operating system's generator."""

import os
from array import array

SPAN = 1 << 32

# Asking for many numbers at once saves a system call for each die.
_unused: list[int] = []
os.register_at_fork(after_in_child=_unused.clear)


def roll_die(sides: int) -> int:
    while True:
        # Threads roll too, so a look before the pop would prove nothing.
        try:
            number = _unused.pop()
        except IndexError:
            _unused.extend(array("I", os.urandom(1024)))
            continue
        # The few numbers past the last whole multiple of `sides` would favour low faces.
        if number < SPAN - SPAN % sides:
            return number % sides + 1
