"""Refusing a text that is past a limit, before it is held or decoded."""

import re
from collections.abc import Iterable

from linklab.files.columns import check_shape
from linklab.limits import ONE_LONG_LINE, check_limit

BLOCK_BYTES = 1 << 20
# For titles, a header and totals, which the reader leaves out before it counts exactly.
SPARE_LINES = 1000
_SEPARATORS = b",", b";", b"\t", b"|"


def check_text_size(blocks: Iterable[bytes]) -> None:
    """It counts the marks outside quotes, and so never takes a table for larger than it is."""
    n_bytes = n_lines = line_bytes = is_quoted = 0
    totals, is_text, is_json = [0] * len(_SEPARATORS), True, False
    for block in blocks:
        if not n_bytes:
            is_text = not re.search(rb"[\0-\x08]", block[:4096])
            is_json = bool(re.match(rb"(\xef\xbb\xbf)?\s*[\[{]", block))
        check_limit("bytes unpacked", n_bytes := n_bytes + len(block))
        if not is_text:
            continue
        line_end = max(block.rfind(b"\n"), block.rfind(b"\r"))
        line_bytes = len(block) - line_end - 1 + (line_bytes if line_end < 0 else 0)
        if is_quoted or b'"' in block:
            parts = block.split(b'"')
            block, is_quoted = b"q".join(parts[is_quoted::2]), (is_quoted + len(parts) - 1) % 2
        if is_json:  # it may well be all on one line, or have a line for each value
            check_limit("cells", n_lines := n_lines + block.count(b":"))
            continue
        check_limit("bytes in a line", line_bytes, ONE_LONG_LINE)
        n_blank = sum(
            block.count(each + b"\n") for each in (b"\n", b"\n\r", b",", b",\r", b";", b";\r")
        )
        n_lines += max(block.count(b"\n") - 2 * n_blank, 0)
        totals = [
            total + block.count(mark) for total, mark in zip(totals, _SEPARATORS, strict=True)
        ]
        check_shape(n_lines - SPARE_LINES, 0)
        check_limit("cells", max(totals) // (2 if totals[1] or totals[2] else 1))
