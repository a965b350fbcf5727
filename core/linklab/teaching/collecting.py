"""Finding people's work in pasted text and in files. What cannot be used is listed, and stops nothing."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import unquote

from linklab.data.dataset import Dataset
from linklab.data.left_out import kept_rows
from linklab.errors import InputError
from linklab.files.excel.reading import is_excel
from linklab.files.readers import read_grid
from linklab.guidance.guidance import Guidance
from linklab.guidance.moving import moved
from linklab.teaching.assignment import Assignment
from linklab.teaching.formats import ASSIGNMENT_LINK, is_assignment_file
from linklab.teaching.handin import HandIn, Unmarked, assignment_of, name_in, read_handin, tidy_name
from linklab.wording import listed
from linklab.workspace.state import State
from linklab.workspace.storage.records import state_in
from linklab.workspace.storage.stored import refusing_damage, unpacked
from linklab.workspace.storage.workspace_file import open_workspace

MOST_PEOPLE = 500
PASTED = "Pasted text"
QUOTED_CHARACTERS = 80
HEADINGS = {"id", "timestamp", "time", "name", "student", "email", "emailaddress", "link", "handin"}
# Every packed record starts so, since that is zlib's header.
BARE_CODE = re.compile(r"(?<![\w=-])eJ[\w-]{40,}", re.ASCII)

# A name, such as a file's, and its content.
NamedFile = tuple[str, bytes]


class Entry(NamedTuple):
    """A link in the input, or a row or a file that lacks one."""

    place: str
    before: str
    """The words of its row that come before the link."""
    code: str = ""
    problem: str = ""


@dataclass
class Pile:
    lines: list[HandIn | Unmarked] = field(default_factory=list)
    """In the input's order. No two hand-ins have the same name."""
    notes: list[str] = field(default_factory=list)
    given_names: dict[str, str] = field(default_factory=dict)
    """For each hand-in as it is listed, the name that it came with, folded. The last to come is last."""
    _seen: list[tuple[HandIn, str, str]] = field(default_factory=list)

    @property
    def handins(self) -> list[HandIn]:
        return [line for line in self.lines if isinstance(line, HandIn)]

    def take(self, entry: Entry, read: Callable[[], HandIn]) -> None:
        try:
            if entry.problem:
                raise InputError(entry.problem)
            handin = read()
            if not self._is_repeat(entry.place, handin):
                self._add(entry.place, handin)
        except InputError as error:
            line = Unmarked(_whose(entry), f"{entry.place}: {error.problem}")
            if line not in self.lines:  # a form's export may be given again as it grows
                self.lines.append(line)
                self.notes.append(line.note)

    def _is_repeat(self, place: str, handin: HandIn) -> bool:
        for earlier, first_place, listed_as in self._seen:
            if earlier == handin:
                self.given_names[listed_as] = self.given_names.pop(listed_as)
                if place != first_place:
                    self.notes.append(
                        f"{place}: a repeat of the work of {handin.name}. It counts once."
                    )
                return True
        return False

    def _add(self, place: str, handin: HandIn) -> None:
        if len(self._seen) >= MOST_PEOPLE:
            raise InputError(f"Only {MOST_PEOPLE} can be taken at once. Do the rest apart.")
        taken = {_folded(name) for name in self.given_names}
        name, copy = handin.name, 1
        while _folded(name) in taken:
            copy += 1
            name = f"{handin.name} ({copy})"
        if copy > 1:
            self.notes.append(
                f"{place}: other work under the name {handin.name}. It is listed as {name}."
            )
        self._seen.append((handin, place, name))
        self.given_names[name] = _folded(handin.name)
        self.lines.append(replace(handin, name=name))

    def note_identical_answers(self) -> None:
        names: dict[frozenset[object], list[str]] = {}
        for handin in self.handins:
            guidance = handin.state.guidance
            groups = [frozenset(group.given) for group in guidance.groups]  # whatever their names
            names.setdefault(frozenset([*guidance.pairs, *groups]), []).append(handin.name)
        for answers, alike in names.items():
            if answers and len(alike) > 1:
                self.notes.append(f"{listed(alike, most=MOST_PEOPLE)} gave identical answers.")


def handin_entries(sources: Sequence[NamedFile]) -> list[Entry]:
    """All that marking needs of the files, whatever the assignment."""
    entries = []
    for name, content in sources:
        if is_assignment_file(content):
            problem = "This is an assignment or work on one, not a hand-in."
            entries.append(Entry(name, "", problem=problem))
        elif _is_workspace(content):
            problem = "This is a saved workspace. Ask for the hand-in instead."
            entries.append(Entry(name, "", problem=problem))
        else:
            entries += _entries(name, content, "handin")
    return entries


def pile_of(entries: Iterable[Entry], assignment: Assignment) -> Pile:
    pile = Pile()
    for entry in entries:
        pile.take(entry, partial(read_handin, entry.code, assignment))
    pile.note_identical_answers()
    return pile


def collect_handins(sources: Sequence[NamedFile], assignment: Assignment) -> Pile:
    return pile_of(handin_entries(sources), assignment)


def usual_assignment(entries: Iterable[Entry], known: Collection[str]) -> str | None:
    """The ID that most hand-ins name, if it is a known one."""
    ids: Counter[str] = Counter()
    for entry in entries:
        with suppress(InputError):
            ids[assignment_of(entry.code)] += 1
    return next((id for id, _ in ids.most_common(1) if id in known), None)


def collect_work(sources: Sequence[NamedFile], dataset: Dataset, base: State) -> Pile:
    """Several people's saved workspaces or share links. Their answers are put under `base`."""
    pile = Pile()

    def answers_of(name: str, key: str, state: Callable[[], State]) -> HandIn:
        if key != dataset.key:
            raise InputError(f"This is work on other data than “{dataset.table.title}”.")
        theirs, n_rows = state(), len(dataset.whole)
        rows = dataset.rows_at[kept_rows(theirs.schema, n_rows)]
        guidance = moved(theirs.guidance, rows)
        has_edits = any(g.origin or g.lock or g.is_defined for g in guidance.groups)
        if has_edits or guidance.preferences:
            pile.notes.append(
                f"{name}: Only pairs and examples are combined, not preferences or edits of clusters."
            )
        own = Guidance(preferences=base.guidance.preferences).with_answers(guidance.answers)
        return HandIn(tidy_name(name), State(base.schema, base.settings, own))

    def from_file(name: str, content: bytes) -> HandIn:
        work = open_workspace(content)
        return answers_of(PurePosixPath(name).stem, work.dataset.key, lambda: work.state)

    def from_link(name: str, code: str) -> HandIn:
        record = unpacked(code, "The link")

        def state() -> State:
            with refusing_damage("The link"):
                return state_in(record, len(dataset.whole))

        return answers_of(name, record["data"], state)

    for name, content in sources:
        if _is_workspace(content):
            pile.take(Entry(name, ""), partial(from_file, name, content))
            continue
        for entry in _entries(name, content, "share"):
            pile.take(entry, partial(from_link, entry.before or entry.place, entry.code))
    pile.note_identical_answers()
    return pile


def _folded(name: str) -> str:
    return normalize("NFKC", name).casefold()


def _whose(entry: Entry) -> str:
    with suppress(InputError):
        return name_in(entry.code)
    return entry.before or entry.place


def _entries(name: str, content: bytes, kind: str) -> list[Entry]:
    """One for each link, and for each other row but a heading."""
    rows, entries = _rows(name, content), []
    for index, (number, line) in enumerate(rows):
        line = unquote(line)  # mail programs wrap a link in one of their own
        codes = re.findall(rf"{kind}=([A-Za-z0-9_-]*)", line) or BARE_CODE.findall(line)
        before = re.split(rf"https?://|{kind}=|{BARE_CODE.pattern}", line)[0].strip(' \t,;:"?/')
        place = f"{name}, line {number}" if len(rows) > 1 else name
        if start := (before if codes else before or line).strip():
            place += f" (“{start[:QUOTED_CHARACTERS]}{'…' * (len(start) > QUOTED_CHARACTERS)}”)"
        before = before[:QUOTED_CHARACTERS]
        entries += [Entry(place, before, code) for code in codes]
        is_heading = not index and not HEADINGS.isdisjoint(re.split("[\t,;]", _bare(line)))
        if not (codes or is_heading):
            entries.append(Entry(place, before, problem=_what_it_lacks(line, kind)))
    if not entries and content.strip():
        return [Entry(name, "", problem=f"There is no link with “{kind}=” in it.")]
    return entries


def _what_it_lacks(line: str, kind: str) -> str:
    if ASSIGNMENT_LINK.search(line):
        return "This is the assignment's own link. Ask for the one that “Hand in” gives."
    if "://" in line:
        return f"This link is cut short or of another kind. It lacks “{kind}=”."
    if re.search(r"\w\.(txt|linklab)\b", line):
        return "This only names a file. Add that file too, if you have not."
    return f"There is no link with “{kind}=” in it."


def _bare(line: str) -> str:
    return re.sub(r"[^\w\t,;]", "", line.casefold())


def _rows(name: str, content: bytes) -> list[tuple[int, str]]:
    """Those that are not blank, each with the line that it starts on. None, if it is no text."""
    if is_excel(content) or name.lower().endswith((".csv", ".tsv")):
        with suppress(InputError):  # a broken table is still lines of text
            return [
                (line, ", ".join(filter(None, cells))) for line, cells in read_grid(content).rows()
            ]
    # Links are ASCII, so a wrong guess at the encoding loses none.
    is_wide = content.startswith((b"\xff\xfe", b"\xfe\xff"))
    text = content.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")
    if "\0" in text or not any(map(str.isalnum, text)):
        return []
    return [
        (number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip(" \t,;")
    ]


def _is_workspace(content: bytes) -> bool:
    return zipfile.is_zipfile(io.BytesIO(content)) and b"workspace.json" in content
