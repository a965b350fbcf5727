"""From bytes to text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from string import ascii_letters

from linklab.errors import InputError
from linklab.limits import ONE_LONG_LINE, check_limit, limit

# What a page offers to name. Any other name that Python knows works too.
ENCODINGS = ["utf-8", "utf-16"]
ENCODINGS += [f"windows-{page}" for page in (1252, 1250, 1251, 1253, 1254, 1255, 1256)]
ENCODINGS += ["mac-roman", "cp932", "gb18030", "big5", "cp949"]

_PLAIN = ["ascii", "utf-8", "utf-8-sig"]
# A table has too few words to tell code pages apart. Given more of them to choose from, the
# detector misreads Western tables: “12 €” as Cyrillic, “Perù” as Czech, “Türkei” as Chinese.
_GUESSED = [*_PLAIN, "utf-16", "utf-32", "windows-1252"]
_SAMPLE_CHARACTERS = 100_000
_STRETCH_BYTES = 1 << 20
OTHER_ENCODING = "set the encoding option to another, such as windows-1250, windows-1251 or cp932"
_BINARY = "This is a binary file, not a table. Save it as CSV, Excel or Parquet."


def decode(content: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """The text, and a note if its encoding is a guess that the user should check."""
    if encoding is not None:
        return _read_as(content, encoding), []
    guess = _guess(content)
    text = _read_as(content, guess)
    return text, _notes(text, guess)


def encoding_of_file(path: Path) -> tuple[str, list[str]]:
    """As `decode` would guess it, from the first stretch that is not plain ASCII."""
    with path.open("rb") as file:
        while (stretch := file.read(_STRETCH_BYTES) + file.readline(_STRETCH_BYTES)).isascii():
            if not stretch:
                return "utf-8", []
    guess = _guess(stretch)
    return guess, _notes(stretch.decode(guess, "ignore"), guess)


def file_pieces(path: Path, encoding: str, size: int) -> Iterator[str]:
    """Each has about that many characters, and ends with a line."""
    with _refusing_as(encoding), path.open(encoding=encoding, newline="") as file:
        piece = file.read(size).removeprefix("\ufeff")
        while piece:
            end = file.readline(limit("bytes in a line") + 1)
            check_limit("bytes in a line", len(end), ONE_LONG_LINE)
            yield (piece + end).rstrip("\x1a")
            piece = file.read(size)


def _guess(content: bytes) -> str:
    import chardet

    # chardet knows file formats by their first letters, and would take “BMI,age” for a bitmap.
    evidence = content.lstrip(ascii_letters.encode())
    # By default only the start is examined, and the first accent may come on the last line.
    detected = chardet.detect(evidence, max_bytes=len(evidence) + 1, include_encodings=_GUESSED)
    if detected["encoding"] is None:
        raise InputError(_BINARY)
    return detected["encoding"].lower()


def _read_as(content: bytes, encoding: str) -> str:
    with _refusing_as(encoding):
        text = content.decode(encoding).removeprefix("\ufeff")
    if re.search(r"[\0-\x08]", text[:_SAMPLE_CHARACTERS]):
        raise InputError(_BINARY)
    return text


@contextmanager
def _refusing_as(encoding: str) -> Iterator[None]:
    try:
        yield
    except LookupError:
        raise InputError(
            f"“{encoding}” is not a text encoding. Try utf-8 or windows-1252."
        ) from None
    except UnicodeError as error:
        raise InputError(
            f"The file is not whole {encoding} text ({error}). "
            "Set the encoding option to the one it was saved in, or save it again as UTF-8."
        ) from None


def _notes(text: str, encoding: str) -> list[str]:
    return [] if encoding in _PLAIN else [_note(text, encoding)]


def _note(text: str, encoding: str) -> str:
    word = _telling_word(text)
    if word is None:
        return f"The text was read as {encoding}."
    return f"The text was read as {encoding}, which gives “{word}”. If that looks wrong, {OTHER_ENCODING}."


def _telling_word(text: str) -> str | None:
    """A word that a wrong encoding would garble: with a letter beyond ASCII, or else a sign."""
    first = re.search(r"[^\0-\x7f]", text)
    if first is None:
        return None
    start = max(0, first.start() - 20)
    words = re.findall(r'[^ \t\r\n,;|"]+', text[start : start + _SAMPLE_CHARACTERS])
    in_doubt: list[str] = [word[:40] for word in words if not word[:40].isascii()]
    for word in in_doubt:
        if any(letter.isalpha() and not letter.isascii() for letter in word):
            return word
    return in_doubt[0]
