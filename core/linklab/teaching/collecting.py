"""Finding people's work in pasted text and in files. What cannot be used is listed, and stops nothing."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import PurePosixPath
from unicodedata import normalize
from urllib.parse import unquote

from linklab.data.dataset import Dataset, kept_rows
from linklab.errors import InputError
from linklab.files.excel.reading import is_excel
from linklab.files.readers import read_grid
from linklab.guidance.guidance import Guidance
from linklab.guidance.moving import moved
from linklab.teaching.assignment import Assignment
from linklab.teaching.formats import ASSIGNMENT_LINK, is_assignment_file
from linklab.teaching.handin import HandIn, assignment_of, read_handin, tidy_name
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


@dataclass
class Pile:
    handins: list[HandIn] = field(default_factory=list)
    """No two have the same name."""
    notes: list[str] = field(default_factory=list)
    versions: dict[str, list[str]] = field(default_factory=dict)
    """For each name that was given, how its hand-ins are listed. The last in the input is last."""
    _seen: list[HandIn] = field(default_factory=list)

    def take(self, place: str, read: Callable[[], HandIn]) -> None:
        try:
            if len(self.handins) >= MOST_PEOPLE:
                raise InputError(f"Only {MOST_PEOPLE} can be taken at once. Do the rest apart.")
            handin = read()
        except InputError as error:
            self.notes.append(f"{place}: {error.problem}")
            return
        versions = self.versions.setdefault(normalize("NFKC", handin.name).casefold(), [])
        if handin in self._seen:
            versions.remove(listed_as := self.handins[self._seen.index(handin)].name)
            versions.append(listed_as)
            self.notes.append(f"{place}: a repeat of the work of {handin.name}. It counts once.")
            return
        self._seen.append(handin)
        taken = {each.name.casefold() for each in self.handins}
        name, copy = handin.name, 1
        while name.casefold() in taken or (versions and copy == 1):
            copy += 1
            name = f"{handin.name} ({copy})"
        if copy > 1:
            self.notes.append(
                f"{place}: other work under the name {handin.name}. It is listed as {name}."
            )
        versions.append(name)
        self.handins.append(replace(handin, name=name))

    def superseded(self, marked: Collection[str], chosen: Mapping[str, str | None]) -> set[str]:
        """Of one person's `marked` hand-ins, all but the last or the one that is `chosen` for her.

        Choosing None says that they are by different people.
        """
        left_out = set()
        for person, versions in self.versions.items():
            names = [name for name in versions if name in marked]
            if names and (counted := chosen.get(person, names[-1])) is not None:
                left_out |= set(names) - {counted if counted in names else names[-1]}
        return left_out

    def note_identical_answers(self) -> None:
        names: dict[frozenset[object], list[str]] = {}
        for handin in self.handins:
            guidance = handin.state.guidance
            groups = [frozenset(group.given) for group in guidance.groups]  # whatever their names
            names.setdefault(frozenset([*guidance.pairs, *groups]), []).append(handin.name)
        for answers, alike in names.items():
            if answers and len(alike) > 1:
                self.notes.append(f"{listed(alike, most=MOST_PEOPLE)} gave identical answers.")


def collect_handins(sources: Sequence[NamedFile], assignment: Assignment) -> Pile:
    pile = Pile()
    for name, content in sources:
        if is_assignment_file(content):
            pile.notes.append(f"{name}: This is an assignment or work on one, not a hand-in.")
        elif _is_workspace(content):
            pile.notes.append(f"{name}: This is a saved workspace. Ask for the hand-in instead.")
        else:
            for place, _, code in _links(name, content, "handin", pile.notes):
                pile.take(place, partial(read_handin, code, assignment))
    pile.note_identical_answers()
    return pile


def usual_assignment(sources: Sequence[NamedFile], known: Collection[str]) -> str | None:
    """The ID that most hand-ins name, if it is a known one."""
    ids: Counter[str] = Counter()
    for name, content in sources:
        for *_, code in _links(name, content, "handin", []):
            with suppress(InputError):
                ids[assignment_of(code)] += 1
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
            pile.take(name, partial(from_file, name, content))
            continue
        for place, before, code in _links(name, content, "share", pile.notes):
            pile.take(place, partial(from_link, before or place, code))
    pile.note_identical_answers()
    return pile


def _links(name: str, content: bytes, kind: str, notes: list[str]) -> Iterator[tuple[str, ...]]:
    """Each link's place, the words before it in its row, and its code. Any other row gets a note."""
    rows, n_codes, n_notes = _rows(name, content), 0, len(notes)
    for index, (number, line) in enumerate(rows):
        line = unquote(line)  # mail programs wrap a link in one of their own
        codes = re.findall(rf"{kind}=([A-Za-z0-9_-]*)", line) or BARE_CODE.findall(line)
        before = re.split(rf"https?://|{kind}=|{BARE_CODE.pattern}", line)[0].strip(' \t,;:"?/')
        place = f"{name}, line {number}" if len(rows) > 1 else name
        if start := (before if codes else before or line).strip():
            place += f" (“{start[:QUOTED_CHARACTERS]}{'…' * (len(start) > QUOTED_CHARACTERS)}”)"
        for code in codes:
            yield place, before, code
        is_heading = not index and not HEADINGS.isdisjoint(re.split("[\t,;]", _bare(line)))
        if not (codes or is_heading):
            notes.append(f"{place}: {_what_it_lacks(line, kind)}")
        n_codes += len(codes)
    if not n_codes and len(notes) == n_notes and content.strip():
        notes.append(f"{name}: There is no link with “{kind}=” in it.")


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
