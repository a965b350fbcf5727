"""Digits that name a district. Their differences are no distances."""

import re

import numpy as np

from linklab.data.cells.values import Text, matches

# These match a column's name as `words_in` gives it.
POSTAL_NAME = re.compile(
    r"(.* )?(zip ?(code)?s?\d?|zcta\d?|post ?codes?|postal ?codes?|plz|postleitzahl|pin ?code"
    r"|c[oó]d(e|igo|ice)? postale?|post(nummer|nr|inumero)|kod pocztowy|psč|邮编|郵便番号)( .*)?"
    r"|(.* )?postal"
)
# These also name a market's value, a heat capacity and much else.
MAYBE_POSTAL_NAME = re.compile(r"cp|cap|cep|npa|pin|pc")
_MEASURE_NAME = re.compile(r"\b(size|bytes|count|number of|per|mean|median|average|total|kb|mb)\b")
_DIGITS = r"\d{3,8}(\.0)?|\d{2,5}[- ]\d{2,4}"
_FIVE = r"\d{5}(\.0|[- ]\d{4})?"
FEWEST_ROWS = 20


def are_named_so(words: str, cells: Text) -> bool:
    if MAYBE_POSTAL_NAME.fullmatch(words):
        return bool(matches(cells, r"\d{5}(-?\d{3})?").all()) and not _are_round(cells.str[:5])
    if not POSTAL_NAME.fullmatch(words) or _MEASURE_NAME.search(words):
        return False
    # “zip_population” only stands beside the codes, and its numbers differ more in length.
    is_coded = matches(cells, _DIGITS)
    lengths = cells[is_coded].str.replace(r"\.0$|[- ]\d+$", "", regex=True).str.len()
    return bool(is_coded.mean() > 0.5 and lengths.quantile(0.95) - lengths.quantile(0.05) <= 1)


def are_written_so(cells: Text) -> bool:
    """Five digits, some of which have a leading zero or the four more of a ZIP+4."""
    if matches(cells, _FIVE).mean() <= 0.8:
        return False
    return bool(matches(cells, r"0\d{4}(\.0)?|\d{5}[- ]\d{4}").any())


def recur_as_codes(cells: Text) -> bool:
    """Five digits that are not round, and that recur far more than amounts of such a range would."""
    if len(cells) < FEWEST_ROWS or not matches(cells, r"\d{5}(\.0)?").all():
        return False
    distinct = np.unique(cells.str[:5].astype("int64"))
    if not 4 <= len(distinct) <= len(cells) / 2 or _are_round(cells.str[:5]):
        return False
    steps = np.diff(distinct)
    # An instrument's readings fill their range, in steps of one size.
    return bool(np.ptp(distinct) > 10 * len(distinct) and steps.max() > 4 * np.median(steps))


def _are_round(digits: Text) -> bool:
    return bool(matches(digits.drop_duplicates(), r"\d+(0|95|99)").mean() > 0.6)
