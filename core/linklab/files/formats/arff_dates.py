"""Dates in the patterns of Java's SimpleDateFormat, which ARFF files declare."""

import re
from datetime import datetime, timedelta

from linklab.errors import InputError

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_PART = re.compile(r"'([^']*)'|([A-Za-z])\2*|.")
# Each letter that stands for digits, and the most that it takes.
_DIGITS = {"y": 4, "M": 2, "d": 2, "D": 3, "H": 2, "k": 2, "h": 2, "K": 2, "m": 2, "s": 2, "S": 9}
_ZONE = r"(?P<zone>[A-Za-z]*[+-]\d\d?(?::?\d\d)?|[A-Za-z]+)"
_WORDS = {"E": r"[^\W\d]+\.?", "a": "(?P<a>[AaPp][Mm])", "z": _ZONE, "Z": _ZONE, "X": _ZONE}
_ISO = re.compile(r"(yyyy-MM-dd(( |'T')HH:mm(:ss(\.SSS)?)?)?)?")


class DateFormat:
    def __init__(self, pattern: str) -> None:
        self.pattern = pattern
        self._parts = None if _ISO.fullmatch(pattern) else _compiled(pattern)

    def as_iso(self, text: str) -> str:
        """Year first, which leaves no doubt. A time zone is kept."""
        if self._parts is None:
            return text
        match = self._parts.fullmatch(text.strip())
        try:
            moment = _moment(match.groupdict()) if match else None
        except (ValueError, OverflowError):
            moment = None
        if not match or not moment:
            raise InputError(f"“{text[:40]}” is no date in the declared format {self.pattern}")
        found = match.groupdict()
        if not found.keys() & set("HkhK"):
            return moment.date().isoformat()
        # “GMT+01:00” is an hour ahead, but other readers take it to be an hour behind.
        zone = re.sub(r"^(GMT|UTC)(?=[+-])", "", found.get("zone", ""))
        return f"{moment.isoformat(' ')} {zone}".strip()


def _compiled(pattern: str) -> re.Pattern[str]:
    parts = []
    for match in _PART.finditer(pattern):
        literal, letter = match[1], {"Y": "y", "L": "M"}.get(match[2], match[2])
        if not letter:
            parts.append(re.escape(match[0] if literal is None else literal or "'"))
        elif letter == "M" and len(match[0]) > 2:
            parts.append(r"(?P<month>[A-Za-z]+)\.?")
        elif letter in _DIGITS:
            # With nothing between two fields, only the pattern's length can part them.
            touches_next = pattern[match.end() : match.end() + 1] in _DIGITS
            length = len(match[0]) if touches_next else f"1,{_DIGITS[letter]}"
            parts.append(rf"(?P<{letter}>\d{{{length}}})")
        elif letter in _WORDS:
            parts.append(_WORDS[letter])
        else:
            raise InputError(f"“{letter}” in the date format is not supported. Use yyyy-MM-dd")
    try:
        return re.compile("".join(parts))
    except re.error:
        raise InputError(f"the date format {pattern} has a field twice") from None


def _moment(found: dict[str, str]) -> datetime:
    def number(letter: str, default: int = 0) -> int:
        return int(found.get(letter, default))

    year = number("y", 1970)
    if len(found.get("y", "")) == 2:
        year += 1900 if year >= 50 else 2000
    month = _MONTHS.index(found["month"][:3].lower()) + 1 if "month" in found else number("M", 1)
    hour = number("H") + number("k") % 24 + number("K") + number("h") % 12
    if found.get("a", "").lower() == "pm" and hour < 12:
        hour += 12
    moment = datetime(year, month, number("d", 1), hour, number("m"), number("s"))
    fraction = float(f"0.{found.get('S', '').zfill(3)}")
    return moment + timedelta(days=number("D", 1) - 1, seconds=fraction)
