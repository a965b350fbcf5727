"""The columns that a survey tool adds to the answers."""

import re
from itertools import combinations

from linklab.data.cells.dates import looks_like_date
from linklab.data.cells.values import matches
from linklab.data.table import Table, as_text

ROWS_JUDGED = 200
COLUMNS_JUDGED = 200
# LimeSurvey's own columns stand within so many from the left.
LEADING = 10

# These match a column's name as `words_in` gives it.
FORM_DATE_NAME = re.compile(
    r"(time ?stamp|zeitstempel|horodateur|marca temporal|carimbo de data hora|recorded date|submit ?date"
    r"|submitted( at| on)?|submission (date|time)|completion time|last modified time)( utc)?"
)
FORM_NAME = re.compile(
    r"ip ?addr(ess)?|duration in seconds|location (latitude|longitude)|distribution channel"
    r"|user language|collector id|network id|last ?page|start ?language|date last act\w*"
    r"|refurl|referrer url|interviewtime"
)
# In other tables, these are what the data is about.
FORM_NAME_TOO = re.compile(
    r"((start|end|date) ?(date|time|stamp|started|submitted|created|modified)?|started|finished"
    r"|progress|status|duration|time taken|response type|latitude|longitude|lat|lon|lng|position"
    r"|location|gps|language|seed|browser|device|(group|question) time( .*|\d+)?)"
    r"( utc| s| sec| seconds)?"
)
_CODE_FIRST = re.compile(
    r"(submitdate|lastpage|startlanguage|startdate|datestamp|ipaddr|refurl|interviewtime"
    r"|seed(?=\W* ?Seed|[.:] ))[\W_]"
)
_LANGUAGE = r"(en|de|fr|es|it|nl|pt|pl|cs|sv|da|fi|nb|hu|ro|ru|tr|el|ca|ja|zh|ar)(-\w+)*"
# Nobody answers a question to the second.
_TO_THE_SECOND = r".*\d[ T]\d\d?:\d\d:(0[1-9]|[1-5]\d).*"


def code_in(name: str) -> str | None:
    """LimeSurvey can put its code before a heading in any language: “submitdate. Date submitted”."""
    found = _CODE_FIRST.match(name)
    return found[1] if found else None


def is_named_as_form(table: Table, words: dict[str, str]) -> bool:
    """A timestamp alone may be a log's."""
    names = list(words.values())
    has_ends = {"start", "end"} <= set(names) and any("uuid" in each for each in names)
    has_respondent = any(re.fullmatch("(id )?respon(se|dent) id", each) for each in names)
    # One such name may be chance, as “distribution channel” is in a table of sales.
    n_own_names = sum(bool(FORM_NAME.fullmatch(each)) for each in names)
    has_own_names = n_own_names > 1 or {"start date", "ip address"} <= set(names)
    has_own_date = any(
        looks_like_date(table.text(name).head(ROWS_JUDGED)).any()
        for name, each in words.items()
        if each != "timestamp" and FORM_DATE_NAME.fullmatch(each)
    )
    return has_ends or has_respondent or has_own_names or has_own_date


def moments_of_one_sitting(table: Table) -> set[str]:
    """The columns of times to the second that mostly fall on the same day as another."""
    days = {}
    for name, cells in table.frame.iloc[:ROWS_JUDGED, :COLUMNS_JUDGED].items():
        if (
            cells.dtype.kind != "f"
            and 2 * matches(cells, _TO_THE_SECOND).sum() > (cells != "").sum()
        ):
            days[str(name)] = cells.str.replace(r"[ T]\d\d?:.*", "", regex=True).to_numpy()
    found: set[str] = set()
    for a, b in combinations(days, 2):
        both = (days[a] != "") & (days[b] != "")
        if 2 * (days[a] == days[b])[both].sum() > both.sum():
            found |= {a, b}
    return found


def leading_columns(table: Table) -> list[str]:
    """Under headings in any language: an ID, and then three such moments with a language among them."""
    names = table.columns[:LEADING]
    some = table.frame.iloc[:ROWS_JUDGED, :LEADING]
    spoken = [j for j, n in enumerate(names) if matches(as_text(some[n]), _LANGUAGE).all()]
    if not spoken:
        return []
    moments = moments_of_one_sitting(table)
    places = [j for j, name in enumerate(names) if name in moments]
    if len(places) < 3 or not places[0] < spoken[0] < places[-1]:
        return []
    return names[places[0] : places[-1] + 1]
