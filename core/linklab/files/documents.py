"""A folder or archive of text files, as a table with a row for each."""

from pathlib import PurePosixPath

from linklab.data.table import Table
from linklab.errors import InputError
from linklab.files.columns import Column, named_table, strings
from linklab.files.decoding import decode
from linklab.files.pictures.names import (
    below_common_folder,
    is_clutter,
    is_document,
    is_picture,
    natural_order,
)
from linklab.files.pictures.sources import DAMAGE, Files
from linklab.limits import check_limit
from linklab.wording import listed


def are_documents(files: Files) -> bool:
    """Pictures often come with a text file each, so the texts must be far more."""
    names = [name for name in files if not is_clutter(name)]
    return sum(map(is_document, names)) > 2 * sum(map(is_picture, names))


def documents_table(files: Files, title: str, encoding: str | None = None) -> Table:
    """As with pictures, the paths are the IDs, and subfolders the true labels."""
    files = {name: read for name, read in files.items() if not is_clutter(name)}
    files = dict(zip(below_common_folder(files), files.values(), strict=True))
    texts, skipped, n_bytes = {}, [], 0
    guessed: dict[str, str] = {}
    for name in sorted(files, key=natural_order):
        try:
            content = files[name]() if is_document(name) else None
        except DAMAGE:
            content = None
        check_limit("bytes in a file", n_bytes := n_bytes + len(content or b""), "Use fewer texts.")
        try:
            text, doubts = decode(content, encoding) if content else ("", [])
        except InputError:
            content = None
        if content is None:
            skipped.append(name)
            continue
        texts[name] = "\n".join(text.strip().splitlines())
        guessed |= dict.fromkeys(doubts, name)
    if not texts:
        raise InputError(f"None of the text files in {title} can be read. Save them as UTF-8.")
    notes = [f"{name}: {doubt}" for doubt, name in list(guessed.items())[:3]]
    if skipped:
        notes.append(f"Skipped as damaged or not text files: {listed(skipped, most=50)}.")
    folders = ["/".join(PurePosixPath(name).parts[:-1]) for name in texts]
    columns = [
        Column("path", strings(list(texts)), "id"),
        Column("text", strings(list(texts.values())), "text"),
    ]
    if any(folders):
        columns.insert(1, Column("folder", strings(folders), "label"))
    return named_table(title, columns, notes, options={"encoding": encoding} if encoding else {})
