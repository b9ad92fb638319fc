"""The kinds of things, bags and travellers that the rules tell apart, and what each is called on the page."""

from typing import Literal

Kind = Literal[
    "ordinary",
    "document",
    "medicine",
    "liquid",
    "water",
    "baby-food",
    "aerosol",
    "alcohol",
    "powder",
    "device",
    "spare-battery",
    "power-bank",
    "e-cigarette",
    "knife",
    "scissors",
    "sharp",
    "poles",
    "tool",
    "weapon",
    "lighter",
    "matches",
    "fuel",
    "flammable-aerosol",
    "defence-spray",
    "hazardous",
    "instrument",
]
Measure = Literal["ml", "watt_hours", "blade_cm", "alcohol_percent"]
BagKind = Literal["personal", "cabin", "checked", "go-bag", "water", "plain"]
MemberKind = Literal["adult", "child", "infant", "pet"]

KINDS: dict[Kind, str] = {
    "ordinary": "No special rule",
    "document": "Document",
    "medicine": "Medicine",
    "liquid": "Liquid, gel or paste",
    "water": "Drinking water",
    "baby-food": "Baby food or milk",
    "aerosol": "Toiletry aerosol",
    "alcohol": "Alcoholic drink",
    "powder": "Powder",
    "device": "Lithium device",
    "spare-battery": "Spare lithium battery",
    "power-bank": "Power bank",
    "e-cigarette": "E-cigarette",
    "knife": "Knife",
    "scissors": "Scissors",
    "sharp": "Axe, razor blade or cutter",
    "poles": "Poles, stakes or crampons",
    "tool": "Heavy tool, bat or club",
    "weapon": "Gun, bow or replica",
    "lighter": "Lighter",
    "matches": "Safety matches",
    "fuel": "Fuel, flare or torch lighter",
    "flammable-aerosol": "Other flammable aerosol",
    "defence-spray": "Pepper or bear spray",
    "hazardous": "Firework, bleach or other hazard",
    "instrument": "Musical instrument",
}
NEVER_DROPPED: frozenset[Kind] = frozenset({"document", "medicine"})
#: A repack does not send these to the hold, where they could be lost or broken.
KEPT_AT_HAND: frozenset[Kind] = NEVER_DROPPED | {"instrument"}

#: Each measure's name and unit.
MEASURES: dict[Measure, tuple[str, str]] = {
    "ml": ("container size", "ml"),
    "watt_hours": ("battery rating", "Wh"),
    "blade_cm": ("blade length", "cm"),
    "alcohol_percent": ("strength", "%"),
}
BAG_KINDS: dict[BagKind, str] = {
    "plain": "Just a bag",
    "personal": "Personal item",
    "cabin": "Cabin bag",
    "checked": "Checked bag",
    "go-bag": "Go-bag",
    "water": "Water and food container",
}
EVACUATION: frozenset[BagKind] = frozenset({"go-bag", "water"})
MEMBER_KINDS: dict[MemberKind, str] = {"adult": "Adult", "child": "Child", "infant": "Infant", "pet": "Pet"}

VALUE_WORDS = {10: "Could leave it", 30: "Nice to have", 50: "Useful", 80: "Important", 100: "Essential"}
USUAL_VALUE = 50
HIGHEST_VALUE = 100


def value_in_words(value: int) -> str:
    return VALUE_WORDS[min(VALUE_WORDS, key=lambda named: abs(named - value))]
