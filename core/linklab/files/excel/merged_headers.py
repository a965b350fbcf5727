"""A merged cell that heads several columns belongs in the name of each."""

from collections.abc import Sequence

# A title and a header fit in this many rows.
TOP_ROWS = 25


def spread_headings(
    rows: Sequence[Sequence[object]], spans: dict[int, list[range]]
) -> dict[int, list[range]]:
    """Those of each row's merged columns that are headings, and no title, remark or data."""
    headings: dict[int, list[range]] = {}
    used = [index for row in rows for index, cell in enumerate(row) if cell != ""]
    if not used:
        return headings
    leftmost, width = min(used), len(set(used))
    for number, row in enumerate(rows[:-1]):
        filled = [index for index, cell in enumerate(row) if cell != ""]
        if number not in spans:
            if len(filled) > max(width / 2, 1) and _is_like_data(row):
                break
            if len(filled) == width:  # a whole header, so what follows is data
                break
            continue
        is_title = filled == [leftmost]
        below = rows[number + 1]
        if is_title:
            continue
        if _is_like_data(row) or _is_like_data(below):
            break
        for columns in spans[number]:
            # It must have names of its own under it, not one more cell of its width.
            if sum(below[index] != "" for index in columns) > 1:
                headings.setdefault(number, []).append(columns)
    return headings


def _is_like_data(row: Sequence[object]) -> bool:
    """Whether it has numbers that name nothing. Years do, and so does a count such as 1, 2, 3."""
    numbers = [cell for cell in row if isinstance(cell, int | float)]
    if all(1900 <= number <= 2100 and number % 1 == 0 for number in numbers):
        return False
    steps = zip([0, *numbers], numbers, strict=False)
    return len(numbers) < 3 or not all(number in (1, last + 1) for last, number in steps)
