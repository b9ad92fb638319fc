"""Opening hours, from the ways that people write them to schema.org's: `Mo-Fr 09:00-17:00; Sa 10:00-14:00`."""

import re
from itertools import groupby

DAYS = ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su")

_DAY = r"\b(?:mo(?:n(?:day)?)?|tu(?:es?(?:day)?)?|we(?:d(?:nesday)?)?|th(?:u(?:rs?(?:day)?)?)?|fr(?:i(?:day)?)?"
_DAY += r"|sa(?:t(?:urday)?)?|su(?:n(?:day)?)?)s?\b\.?"
_TO = r"\s?(?:[-–—]|to|through|thru|until|till)\s?"
_TIME = r"(\d{1,2})(?:[:.h](\d\d))?(?::00)?\s?(?:([ap])\.?m\b\.?)?"
_NAMED = {"daily": range(7), "every day": range(7), "weekdays": range(5), "weekends": range(5, 7)}
_PART = re.compile(
    rf"(?P<days>{_DAY}(?:{_TO}{_DAY})?|{'|'.join(_NAMED)})|(?P<span>{_TIME}{_TO}{_TIME})|(?P<closed>closed)"
)
_FILLER = re.compile(r"\b(?:open(?:ing)?|hours|times|from|and|on|only|are)\b|[\W_]")


def _days(text: str) -> list[int]:
    if text in _NAMED:
        return list(_NAMED[text])
    ends = [DAYS.index(day[:2].title()) for day in re.findall(_DAY, text)]
    return [(ends[0] + step) % 7 for step in range((ends[-1] - ends[0]) % 7 + 1)]


def _span(text: str) -> str | None:
    (first, first_minutes, first_half), (last, last_minutes, last_half) = re.findall(_TIME, text)[:2]
    opens, closes = int(first), int(last)
    twelve_hour = bool(first_half or last_half)
    if last_half:
        closes = closes % 12 + 12 * (last_half == "p")
    if first_half:
        opens = opens % 12 + 12 * (first_half == "p")
    elif last_half == "p" and opens + 12 < closes:
        opens += 12
    # "9-5" ends in the afternoon; "10:00-05:00" runs through the night.
    if not last_half and closes < opens <= 12 and (twelve_hour or not last.startswith("0")):
        closes += 12
    if max(opens, closes) > 24 or max(int(first_minutes or 0), int(last_minutes or 0)) > 59:
        return None
    return f"{opens:02}:{first_minutes or '00'}-{closes:02}:{last_minutes or '00'}"


def _week(text: str) -> dict[int, list[str]] | None:
    parts = [(match.lastgroup, match[0]) for match in _PART.finditer(text)]
    runs = [list(run) for _, run in groupby(parts, lambda part: part[0] == "days")]
    if len(runs) % 2:
        return None
    week: dict[int, list[str]] = {}
    for one, other in zip(runs[::2], runs[1::2], strict=True):
        days, times = (one, other) if one[0][0] == "days" else (other, one)
        spans = [_span(written) for kind, written in times if kind == "span"]
        if None in spans or (spans and len(spans) != len(times)):
            return None
        for day in (day for _, written in days for day in _days(written)):
            week[day] = sorted({*week.get(day, []), *filter(None, spans)}) if spans else []
    return week


def read_hours(text: str) -> str | None:
    """None unless the whole text is days and times, so that no exception or season is dropped."""
    text = re.sub(r"\b(?:12 )?noon\b", "12pm", text.lower()).replace("midnight", "12am")
    text = re.sub(r"^we(?: are|'re) open", "", text)
    text = re.sub(rf"closed (?:on )?({_DAY}(?:\s?(?:and|&|,|[-–])\s?{_DAY})*)\W*$", r"\1 closed", text)
    week = None if _FILLER.sub("", _PART.sub(" ", text)) else _week(text)
    if not week or not any(week.values()):
        return None
    ranges = []
    for spans, run in groupby(range(7), lambda day: week.get(day)):
        first, *rest = (DAYS[day] for day in run)
        if spans:
            ranges.append(f"{first}{f'-{rest[-1]}' if rest else ''} {','.join(spans)}")
    return "; ".join(ranges)


def is_hours_line(text: str) -> bool:
    """A line of a table of hours: days, times or "closed", and nothing else."""
    text = text.lower()
    return bool(_PART.search(text)) and not _FILLER.sub("", _PART.sub(" ", re.sub("noon|midnight", "12pm", text)))
