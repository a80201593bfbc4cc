"""What the notation refuses, where it points, and what it offers."""

import pytest

from rollbook_rules.dice.notation import parse
from rollbook_rules.refusal import Invalid
from tests.rules.dice.faces import SHEET, refusal


@pytest.mark.parametrize(
    ("text", "position", "suggestions"),
    [
        ("1d6r1", 3, ["1d6ro1", "1d6rr1"]),
        ("2 + 1d6r1 + 3", 7, ["2 + 1d6ro1 + 3", "2 + 1d6rr1 + 3"]),
        ("2d6ro<2", 3, ["2d6ro<=2", "2d6ro<=1"]),
        ("3d6!>4", 3, ["3d6!>=4", "3d6!>=5"]),
        ("3d6>4", 3, ["3d6count>=4"]),
        ("1d20cs>19", 4, ["1d20count>=19"]),
        ("5d10count8", 4, ["5d10count>=8", "5d10count=8"]),
        ("5d10count=>8", 4, ["5d10count>=8"]),
        ("1d20+5>=15", 6, ["1d20+5"]),
        ("1d6/2", 3, ["1d6//2", "ceil(1d6/2)"]),
        ("1+abs(1d6/2)", 9, ["1+abs(1d6//2)", "1+abs(ceil(1d6/2))"]),
        ("floor((1d6/2)d6)", 10, ["floor((1d6//2)d6)", "floor((ceil(1d6/2))d6)"]),
        ("2d6x4", 3, ["2d6*4", "2d6e4"]),
        ("2d6 x 4", 4, ["2d6 *4"]),
        ("1d81d8", 2, ["1d8+1d8"]),
        ("8d61d6", 2, ["8d6+1d6", "8d61dl6"]),
        ("2d6d8", 2, ["2d6+d8"]),
        ("4d6kh1kl1", 3, ["4d6kh1", "4d6kl1"]),
        ("2d6kh1!", 3, ["2d6!kh1"]),
        ("3d6!!", 3, ["3d6!"]),
        ("3d6!ro1!", 7, ["3d6!ro1"]),
        ("drip!", 4, ["drip"]),
        ("1d20+5 stealth", 7, ["1d20+5 # stealth"]),
        ("2d6dmg", 3, ["2d6[dmg]"]),
        ("1d20+agility", 5, ["1d20+@agility"]),
        ("4d6 kh3", 4, ["4d6kh3"]),
        ("2 d6", 2, ["2d6", "2 +d6"]),
        ("(1d6+2) d4", 8, ["(1d6+2)d4", "(1d6+2) +d4"]),
        ("1d20 5", 5, ["1d20 +5"]),
        ("2(1d6)", 1, ["2*(1d6)", "2+(1d6)"]),
        ("1d20\N{EM DASH}2", 4, ["1d20-2"]),
        ("(1d6", 4, ["(1d6)"]),
        ("1d6)", 3, ["1d6"]),
        ("1d6[fire", 3, ["1d6[fire]"]),
        ("/r 1d20", 0, ["1d20"]),
        ("[[1d20]]", 0, ["1d20"]),
        ("3#1d20", 1, ["1d20"]),
    ],
)
def test_a_doubtful_form_is_refused_with_rewrites_that_work(text, position, suggestions):
    refused = refusal(text)
    assert (refused.extra["position"], refused.extra["suggestions"]) == (position, suggestions)
    for suggestion in suggestions:
        assert suggestion in refused.detail
        parse(suggestion, SHEET)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("d1!", "never finishes"),
        ("d6!>=1", "never finishes"),
        ("d2rr1rr2", "never finishes"),
        ("d6rr<=3rr>=3", "never finishes"),
        ("d0", "from 1 to 1,000,000 sides"),
        ("1//0", "divisor is zero"),
        ("1d6//@nothing", "divisor is zero"),
        ("10//(1d6-1)", "can reach or cross zero"),
        ("10//1d6count>=4", "can reach or cross zero"),
        ("10//abs(1d6-3)", "can reach or cross zero"),
        ("floor(1/1dF)", "can reach or cross zero"),
        ("(1d4-2)d6", "below zero"),
        ("(@luck)d6", "below zero"),
        ("4d6kh0", "drops every die"),
        ("3d6>4", "give the roll a target"),
        ("1d20+@charm", "no value called charm"),
        ("1d6*1.5", "Numbers are whole"),
        ("1d(6)", "written as a number"),
        ("2d6ro", "needs a number"),
        ("", "missing"),
        ("1d6+", "missing"),
        ("1d6+\N{ARABIC-INDIC DIGIT THREE}", "should come here"),
        ("1d6\n+2", "one line"),
        ("1d6 # \x1b[2J", "one line"),
    ],
)
def test_what_cannot_finish_or_has_no_value_is_refused_with_the_reason(text, reason):
    assert reason in refusal(text).detail


@pytest.mark.parametrize(
    ("most", "beyond", "reason"),
    [
        ("1+" * 249 + "11", "1+" * 250 + "1", "500 characters"),
        ("1000d6", "1001d6", "1,000 dice"),
        ("500d6+500d6", "500d6+501d6", "1,000 dice"),
        ("(1d999)d6", "(1d1000)d6", "1,000 dice"),
        ("500d6!", "900d6!", "1,000 dice"),
        ("d100rr<=99", "d1000rr<=999", "1,000 dice"),
        ("(" * 20 + "1" + ")" * 20, "(" * 21 + "1" + ")" * 21, "20 deep"),
        ("d1000000", "d1000001", "1,000,000 sides"),
        ("9007199254740991", "9007199254740992", "9,007,199,254,740,991"),
        ("-9007199254740985-d6", "-9007199254740986-d6", "9,007,199,254,740,991"),
        ("d1000000*d1000000*9007", "d1000000*d1000000*9008", "9,007,199,254,740,991"),
    ],
    ids=lambda text: text[:20],
)
def test_each_limit_is_checked_before_any_draw(most, beyond, reason):
    parse(most)
    assert reason in refusal(beyond).detail


def test_a_name_needs_a_sheet_even_if_the_same_text_has_had_one():
    assert parse("@agility", SHEET).throw(None) == 3
    assert parse("@agility", lambda name: 5).throw(None) == 5
    with pytest.raises(Invalid, match="no character is rolling"):
        parse("@agility")
