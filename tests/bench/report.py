"""Taking turns, and printing what was measured as Markdown."""

from statistics import median

RUNS = 9


async def side_by_side(contenders, runs=RUNS):
    """Each contender's median. The order is reversed after every run."""
    figures, order = {name: [] for name in contenders}, list(contenders)
    for _ in range(runs):
        for name in order:
            figures[name].append(await contenders[name]())
        order.reverse()
    return {name: median(values) for name, values in figures.items()}


def figure(value):
    return value if isinstance(value, str) else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def table(title, columns, rows):
    print(f"\n### {title}\n")
    for row in (columns, ["---"] * len(columns), *rows):
        print("| " + " | ".join(map(figure, row)) + " |", flush=True)


def compare(title, unit, figures):
    ours = figures["Rollbook"]
    rows = [
        [name, value, "" if name == "Rollbook" else f"{ours / value:.2f}x"] for name, value in figures.items()
    ]
    table(title, ["", unit, "Rollbook, as a multiple"], rows)
