"""`rollbook roll`."""

from typing import Annotated

from typer import Argument, Option, Typer, echo
lazy from msgspec.json import encode

from rollbook.cli.errors import fail
lazy from rollbook.randomness import roll_die
lazy from rollbook_rules.dice.breakdown import render
lazy from rollbook_rules.dice.distribution import distribution
lazy from rollbook_rules.dice.notation import parse
lazy from rollbook_rules.refusal import Refusal

app = Typer()


# An expression may begin with a minus, which is then no option.
@app.command(context_settings={"ignore_unknown_options": True})
def roll(
    dice: Annotated[list[str], Argument(help="Such as 2d6+3 or 4d6kh3.")],
    times: Annotated[int, Option(min=1, max=100_000, help="Roll this many times.")] = 1,
    odds: Annotated[bool, Option("--odds", help="Roll nothing, and print the chance of each total.")] = False,
    json: Annotated[bool, Option("--json", help="Print JSON, an object to a line.")] = False,
) -> None:
    """Roll dice. This needs no server."""
    try:
        expression = parse(" ".join(dice))
        if not odds:
            for breakdown in (expression.roll(roll_die) for _ in range(times)):
                print(encode(breakdown).decode() if json else render(breakdown))
            return
        chances = distribution(expression)
    except Refusal as refusal:
        fail(refusal.detail)
    if json:
        echo(encode(chances))
        return
    echo(f"{'Total':>8} {'Exactly':>10} {'At least':>10}")
    for chance in chances.values:
        if chance.chance >= 5e-7:
            echo(f"{chance.value:8} {chance.chance:10.4%} {chance.at_least:10.4%}")
    echo(f"Mean: {chances.mean:.6g}")
