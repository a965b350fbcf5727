"""Reading dates and times as people write them. Columns are handled whole."""

import re
import warnings

import numpy as np
import pandas as pd

from linklab.arrays import Bools, Floats
from linklab.data.cells.values import Text, matches

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_NAMED_DAY = rf"(?:[a-z]{{3,9}},? )?(?:{_DAY}[ -]{_MONTH}|{_MONTH} {_DAY}),?"
# “Mar-24” is how Excel writes a month. “Mar 24” could be a month or a day, so it is no date.
_BEFORE_YEAR = rf"(?:\d\d?[./-]\d\d?[./-]|{_NAMED_DAY}[ -]|{_MONTH}-)"
_TIME = r"(?:,?[ t]\d\d?:\d\d.{0,24})?"
_DATE = (
    r"(?:\d{4}[./-]\d\d?[./-]\d\d?|\d{4}-\d\d"
    rf"|{_BEFORE_YEAR}(?:\d\d){{1,2}}|{_MONTH} \d{{4}}){_TIME}"
)
_SHORT_YEAR = rf"({_BEFORE_YEAR})(\d\d)({_TIME})"
_ZONED = re.compile(r"(.*) ([A-Z]{3,5})(?:([+-])(\d\d?):?(\d\d)?)?$")
_CLOCK = r"(-?)(\d{1,9}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(?: ?([ap])\.?m\.?)?"
# By their hours ahead of UTC.
_ZONE_NAMES = {
    -10: "HST",
    -9: "AKST HDT",
    -8: "PST AKDT",
    -7: "MST PDT",
    -6: "CST MDT",
    -5: "EST CDT COT PET ECT",
    -4: "EDT AST CLT BOT VET",
    -3.5: "NST",
    -3: "ADT BRT ART UYT CLST",
    -2.5: "NDT",
    -2: "BRST",
    0: "UTC GMT WET",
    1: "BST CET MEZ WAT WEST",
    2: "CEST MESZ EET SAST CAT",
    3: "EEST MSK EAT TRT IDT",
    3.5: "IRST",
    4: "GST",
    5: "PKT",
    5.5: "IST",
    5.75: "NPT",
    7: "ICT WIB",
    8: "SGT HKT AWST MYT PHT WITA",
    9: "JST KST WIT",
    9.5: "ACST",
    10: "AEST",
    10.5: "ACDT",
    11: "AEDT",
    12: "NZST",
    13: "NZDT",
}
_ZONES = {name: ahead for ahead, names in _ZONE_NAMES.items() for name in names.split()}
# Each of these also names a zone elsewhere.
_SHARED_NAMES = {"CST": "America's", "IST": "India's", "AST": "the Atlantic", "GST": "the Gulf's"}
# A run of two-digit years is put in the latest century in which it starts and ends by these.
LATEST_START, LATEST_END = 2030, 2069


def looks_like_date(text: Text) -> Bools:
    return matches(text, f"(?i){_DATE}")


def are_dates(cells: Text) -> bool:
    """Whether most of these filled cells are, and they are neither versions nor spans of years."""
    dated = cells[looks_like_date(cells)]
    return 2 * len(dated) > len(cells) and not (_are_versions(dated) or _are_year_spans(dated))


def _are_versions(cells: Text) -> bool:
    """1.2.10 could be either. Dates have a leading zero somewhere, or fall on many days of the month."""
    if not matches(cells, r"(0|[1-9]\d?)\.(0|[1-9]\d?)\.\d\d").all():
        return False
    first, middle, _ = cells.str.split(".", expand=True).astype(int).to_numpy().T
    is_impossible = (first == 0) | (middle == 0) | (np.minimum(first, middle) > 12)
    return bool(is_impossible.any() or len(set(first)) < min(10, len(cells) / 2))


def _are_year_spans(cells: Text) -> bool:
    """Such as 1960-64, or the seasons 2010-11 and 2011-12."""
    if not matches(cells, r"\d{4}-\d\d").all():
        return False
    start, end = cells.str.split("-", expand=True).astype(int).to_numpy().T
    is_season = (start + 1) % 100 == end
    return bool(np.mean((end > 12) | (end == 0)) > 0.1 or (is_season.all() and len(set(start)) > 1))


def first_year_of(text: Text) -> int | None:
    """The start of the hundred years in which two-digit ones lie, so that they stay in one run."""
    text = text.drop_duplicates()
    short = text[matches(text, f"(?i){_SHORT_YEAR}")]
    if short.empty:
        return None
    years = np.unique(short.str.extract(f"(?i)^{_SHORT_YEAR}$")[1].astype(int))
    gaps = np.diff(years, prepend=years[-1] - 100)
    start, length = 2000 + int(years[gaps.argmax()]), 100 - int(gaps.max())
    while start > LATEST_START or start + length > LATEST_END:
        start -= 100
    return start - int(gaps.max() - 1) // 2  # later rows may reach out on both sides


def days(text: Text, *, day_first: bool, first_year: int | None = None) -> Floats:
    """Days since 1970; NaN for what is no date in this order of day and month."""
    codes, distinct = pd.factorize(text)
    written = pd.Series(distinct, dtype="str")
    if matches(written, r"(\d{4}-\d\d-\d\d)?").all():  # only a short cut
        return _since_1970(pd.to_datetime(written, format="ISO8601", errors="coerce", utc=True))[
            codes
        ]
    written = written.where(looks_like_date(written), "")
    if first := first_year or first_year_of(written):

        def in_full(match: re.Match[str]) -> str:
            return f"{match[1]}{first + (int(match[2]) - first) % 100}{match[3]}"

        is_short = matches(written, f"(?i){_SHORT_YEAR}")
        written[is_short] = written[is_short].str.replace(
            f"(?i)^{_SHORT_YEAR}$", in_full, regex=True
        )
    written = _with_offsets(written)
    # As year-month-day, so that the parser cannot quietly swap a day and a month that do not fit.
    order = r"\3-\2-\1\4" if day_first else r"\3-\1-\2\4"
    written = written.str.replace(r"^(\d\d?)[./-](\d\d?)[./-](\d{4})(.*)", order, regex=True)
    moments = pd.to_datetime(written, format="ISO8601", errors="coerce", utc=True)
    rest = moments.isna() & ~matches(written, r"|\d{4}-(?:1[3-9]|[2-9]\d)-.*")
    found = _since_1970(moments)
    if rest.any():
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            others = pd.to_datetime(written[rest], format="mixed", errors="coerce", utc=True)
        found[rest] = _since_1970(others)
    return np.asarray(found[codes])


def _since_1970(moments: "pd.Series[pd.Timestamp]") -> Floats:
    epoch, day = pd.Timestamp(0, tz="UTC").as_unit("s"), pd.Timedelta(days=1).as_unit("s")
    return np.array((moments - epoch) / day, dtype=np.float64)


def days_both_ways(text: Text, first_year: int | None = None) -> tuple[Floats, Floats]:
    """With the day first, and with the month first."""
    by_day = days(text, day_first=True, first_year=first_year)
    if not has_an_order(text):
        return by_day, by_day
    return by_day, days(text, day_first=False, first_year=first_year)


def has_an_order(text: Text) -> bool:
    """Whether any cell begins with a number that could be the day or the month."""
    return bool(matches(text.drop_duplicates(), r"(?s)\d\d?[./-]\d.*").any())


def doubtful_zones(text: Text) -> list[str]:
    """What was assumed about each zone's name that is unknown, or that several zones have."""
    text = text.drop_duplicates()
    zoned = text[matches(text, r".*:\d\d.* [A-Z]{3,5}")]
    names = sorted(zoned.str.replace(r".* ", "", regex=True).unique())
    if len(names) < 2:  # within one zone, the distances are the same whichever it is
        return []
    return [
        f"{name} was taken as {_SHARED_NAMES[name]}"
        if name in _ZONES
        else f"{name} is unknown, so its times stay as written"
        for name in names
        if name in _SHARED_NAMES or name not in _ZONES
    ]


def _with_offsets(written: Text) -> Text:
    """The parser refuses “PST”, and takes “GMT+1” for an hour behind."""

    def offset(match: re.Match[str]) -> str:
        time, name, sign, whole, minutes = match.groups()
        if sign:
            return f"{time} {sign}{int(whole):02}:{minutes or '00'}"
        ahead = _ZONES.get(name, 0)
        return (
            f"{time} {'-' if ahead < 0 else '+'}{int(abs(ahead)):02}:{int(abs(ahead) % 1 * 60):02}"
        )

    is_zoned = matches(written, r".*:\d\d.* [A-Z]{3,5}(?:[+-][\d:]+)?")
    if not is_zoned.any():
        return written
    return written.mask(is_zoned, written[is_zoned].str.replace(_ZONED, offset, regex=True))


def looks_like_time(text: Text) -> Bools:
    return matches(text, f"(?i){_CLOCK}")


def hours(text: Text) -> Floats:
    """From h:mm or h:mm:ss, also with am or pm; NaN for anything else."""
    parts = text.str.extract(f"(?i)^{_CLOCK}$")
    whole, minutes, seconds = (parts[group].astype(float) for group in (1, 2, 3))
    half = parts[4].fillna("").str.lower()
    whole = whole.mask(half != "", whole % 12 + 12 * (half == "p"))
    size = (3600 * whole + 60 * minutes + seconds.fillna(0)) / 3600
    # Beside 1:02:10, a runner's 59:30 is minutes and seconds.
    is_short = seconds.isna() & (whole < 60)
    if size[is_short].min() > 4 * size[seconds.notna()].median():
        size = size.mask(is_short, size / 60)
    return np.where(parts[0] == "-", -size, size)
