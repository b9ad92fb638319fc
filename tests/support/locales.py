"""Locales for CPython, as Intl gives them. tests/browser/test_locale.py holds them to the browser's own."""

from dataclasses import dataclass

from countersign.kernel.locales import Symbols

SPACE = "\N{NO-BREAK SPACE}"


@dataclass(frozen=True)
class FixedLocale:
    tag: str
    symbols: Symbols
    days: str
    clocks: str
    sign_first: bool

    def day(self, value):
        return self.days.format(value)

    def clock(self, value):
        return self.clocks.format(value, hour=value.hour % 12 or 12, half="am" if value.hour < 12 else "pm")

    def around_money(self, currency, display):
        sign = {"EUR": "€", "GBP": "£", "INR": "₹", "USD": "$"}.get(currency) if display == "symbol" else None
        return (sign or currency + SPACE, "") if self.sign_first else ("", SPACE + (sign or currency))


GERMAN = FixedLocale("de-DE", Symbols(",", "."), "{0:%d.%m.%Y}", "{0:%H:%M}", sign_first=False)
INDIAN = FixedLocale("en-IN", Symbols(".", ",", 2), "{0.day} {0:%b %Y}", "{hour}:{0:%M} {half}", sign_first=True)
