"""Seeded writers of dice notation, sound and unsound."""

STEPS = ["!", "x", "xo", "e1", "e2", "!>=3", "e<=1", "ro1", "ro<=2", "rr1", "rr2", "ro=-1", "min2", "ma3"]
SELECTORS = ["kh", "kl1", "k2", "dl1", "ph1", "d1", "count>=2", "count<=1", "count=3"]
SCRAPS = [*"0123456789dDfF%!xekhlrop<>=+-*/()[]#@ .,_\t\n\x00İK²\N{EN DASH}\ud800", *STEPS, *SELECTORS]
SCRAPS += ["drip", "floor(", "abs", "//", "9" * 17, "@agility", "count", "cs", "d6", "1d20"]


def term(random, steps=STEPS, dice=("d2", "d3", "D4", "d6", "dF", "drip", "d%")):
    number = random.choice(["", "1", "2", "2", "3", "0", "(1d2)", "(1+1)"])
    modifiers = random.choices(steps, k=random.choice([0, 0, 1, 1, 2, 3]))
    return number + random.choice(dice) + "".join(modifiers) + random.choice(["", random.choice(SELECTORS)])


def expression(random, depth=3, **options):
    def inner():
        return expression(random, depth - 1, **options)

    match random.randrange(10 if depth else 4):
        case 0:
            return random.choice(["0", "1", "2", "7", "@agility", "@luck"])
        case 1 | 2 | 3:
            return term(random, **options) + random.choice(["", "", "", "[fire]", " [a b]"])
        case 4:
            return f"{random.choice(['', '-', 'abs'])}({inner()})"
        case 5:
            return f"{random.choice(['floor', 'ceil', 'round'])}({inner()}/{inner()})"
        case _:
            return inner() + random.choice(["+", " + ", "-", "*", "//", " - -"]) + inner()


def damaged(random):
    text = expression(random)
    for _ in range(random.randint(1, 3)):
        cut = random.randint(0, len(text))
        text = text[:cut] + random.choice(["", random.choice(SCRAPS)]) + text[cut + random.randint(0, 1) :]
    return text


def noise(random):
    return "".join(random.choices(SCRAPS, k=random.randint(0, 8)))
