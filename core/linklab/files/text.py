"""From bytes to text."""

import re
from string import ascii_letters

from linklab.errors import InputError

# What a page offers to name. Any other name that Python knows works too.
ENCODINGS = ["utf-8", "utf-16"]
ENCODINGS += [f"windows-{page}" for page in (1252, 1250, 1251, 1253, 1254, 1255, 1256)]
ENCODINGS += ["mac-roman", "cp932", "gb18030", "big5", "cp949"]

_PLAIN = ["ascii", "utf-8", "utf-8-sig"]
# A table has too few words to tell code pages apart. Given more of them to choose from, the
# detector misreads Western tables: “12 €” as Cyrillic, “Perù” as Czech, “Türkei” as Chinese.
_GUESSED = [*_PLAIN, "utf-16", "utf-32", "windows-1252"]
_SAMPLE_CHARACTERS = 100_000
_BINARY = "This is a binary file, not a table. Save it as CSV, Excel or Parquet."


def decode(content: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """The text, and a note if its encoding is a guess that the user should check."""
    if encoding is not None:
        return _read_as(content, encoding), []
    import chardet

    # chardet knows file formats by their first letters, and would take “BMI,age” for a bitmap.
    evidence = content.lstrip(ascii_letters.encode())
    # By default only the start is examined, and the first accent may come on the last line.
    detected = chardet.detect(evidence, max_bytes=len(evidence) + 1, include_encodings=_GUESSED)
    if detected["encoding"] is None:
        raise InputError(_BINARY)
    guess = detected["encoding"].lower()
    text = _read_as(content, guess)
    if guess in _PLAIN:
        return text, []
    return text, [_note(text, guess)]


def _read_as(content: bytes, encoding: str) -> str:
    try:
        text = content.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise InputError(
            f"“{encoding}” is not a text encoding. Try utf-8 or windows-1252."
        ) from None
    except UnicodeError as error:
        raise InputError(
            f"The file is not whole {encoding} text ({error}). "
            "Set the encoding option to the one it was saved in, or save it again as UTF-8."
        ) from None
    if re.search(r"[\0-\x08]", text[:_SAMPLE_CHARACTERS]):
        raise InputError(_BINARY)
    return text


def _note(text: str, encoding: str) -> str:
    word = _telling_word(text)
    if word is None:
        return f"The text was read as {encoding}."
    return (
        f"The text was read as {encoding}, which gives “{word}”. If that looks wrong, set the "
        "encoding option to another, such as windows-1250, windows-1251 or cp932."
    )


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
