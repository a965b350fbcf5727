"""Recognising survey answers: those on a scale, and those that tick several choices."""

import re
from collections.abc import Sequence

# Each step lists its spellings.
_SCALES = [
    "never|almost never|rarely,seldom,hardly ever|occasionally|sometimes|often,frequently"
    "|very often,usually,most of the time|almost always|always,all the time",
    "never|yearly,annually|quarterly|monthly|weekly|daily|hourly",
    "none|very low|low|medium,moderate,mid,average,normal|high|very high|critical,extreme,urgent",
    "terrible|very poor,very bad|poor,bad|below average|fair|average,ok,okay,neutral,acceptable"
    "|above average|good|very good|great|excellent|outstanding",
    "not at all,none|a little,slightly|somewhat,some|moderately|quite a bit,quite|very,a lot"
    "|very much,a great deal|extremely",
    "none|minimal|mild|moderate|severe|very severe",
    "xxs|xs,extra small,very small,tiny|s,small|m,medium|l,large,big|xl,extra large,very large|xxl",
    "much worse|worse|somewhat worse,slightly worse|the same,about the same,same"
    "|somewhat better,slightly better|better|much better",
    "very difficult,very hard|difficult,hard|somewhat difficult|neutral,neither easy nor difficult"
    "|somewhat easy|easy|very easy",
    "very negative|negative|neutral|positive|very positive",
    "definitely not|probably not|maybe,might or might not|probably,probably yes"
    "|definitely,definitely yes",
    "beginner,novice|intermediate|advanced|expert",
]
# How far a word takes an adjective from the middle, in “very unlikely” or “somewhat agree”.
_DEGREES = {"not at all": -4, "not": -2, "not very": -1, "not so": -1, "not too": -1}
_DEGREES |= {"slightly": 1, "a little": 1, "somewhat": 2, "tend to": 2, "partly": 2, "rather": 2}
_DEGREES |= {"moderately": 3, "fairly": 3, "": 4, "mostly": 4, "quite": 5, "very": 6, "highly": 6}
_DEGREES |= {"strongly": 7, "extremely": 7, "completely": 8, "totally": 8}
_GRADED = re.compile(rf"(?:({'|'.join(filter(None, _DEGREES))}) )?(\w+)")
_MIDDLE = r"neutral|neither .*|undecided"
_OFF_THE_SCALE = (
    r"(i )?(don't|do not) know|not sure|unsure|not applicable|does not apply|no (answer|opinion)"
    r"|prefer not to .*|refused|unknown"
)
_BAND = r"(under|less than|below|up to|<|over|more than|above|>)? ?[$€£]?(\d[\d,]*)(k?)(.*)"
MOST_STEPS = 15
MOST_CHOICES = 40
_MARKS = ";|,"


def scale_of(levels: Sequence[str]) -> list[str] | None:
    """The levels from low to high, without any “don't know”. None if they are no scale that we know."""
    plain = {name: " ".join(re.sub("[_’]", _plainly, name).lower().split()) for name in levels}
    plain = {name: text for name, text in plain.items() if not re.fullmatch(_OFF_THE_SCALE, text)}
    if not 3 <= len(plain) <= MOST_STEPS:
        return None
    texts = list(plain.values())
    for places in _listed(texts), _graded(texts), _bands(texts):
        if places and len(set(places)) == len(places):
            return [name for _, name in sorted(zip(places, plain, strict=True))]
    return None


def _plainly(match: re.Match[str]) -> str:
    return " " if match[0] == "_" else "'"


def _listed(texts: list[str]) -> list[float] | None:
    for scale in _SCALES:
        place = {word: j for j, step in enumerate(scale.split("|")) for word in step.split(",")}
        if set(texts) <= place.keys():
            return [place[text] for text in texts]
    return None


def _graded(texts: list[str]) -> list[float] | None:
    """One adjective or its opposite, in several degrees."""
    matches = {text: _GRADED.fullmatch(text) for text in texts if not re.fullmatch(_MIDDLE, text)}
    parts = {text: (match[1] or "", match[2]) for text, match in matches.items() if match}
    if not parts or len(parts) < len(matches):
        return None
    word = min((word for _, word in parts.values()), key=len)
    signs = {word: 1} | {prefix + word: -1 for prefix in ("dis", "un", "in", "im")}
    if not all(word in signs for _, word in parts.values()):
        return None
    places = {text: signs[word] * _DEGREES[degree] for text, (degree, word) in parts.items()}
    return [places.get(text, 0) for text in texts]


def _bands(texts: list[str]) -> list[float] | None:
    """Ranges such as “18-24” and “65+”, or numbered steps such as “1 - Poor”."""
    places = []
    for text in texts:
        match = re.fullmatch(_BAND, text)
        if not match or not (match[1] or re.match(r"$|\+| ?[-–=(.:)]| (to|or|and) ", match[4])):
            return None
        value = float(match[2].replace(",", "")) * (1000 if match[3] else 1)
        places.append(
            value - 0.5 if match[1] in ("under", "less than", "below", "up to", "<") else value
        )
    is_bare = all(re.fullmatch(r"[\d.,]+", text) for text in texts)
    return None if is_bare else places


def choices_in(cell: str, mark: str) -> list[str]:
    return [choice.strip() for choice in cell.split(mark) if choice.strip()]


def choice_mark(cells: Sequence[str]) -> str:
    """What stands between a cell's choices."""
    return next((mark for mark in _MARKS if any(mark in cell for cell in cells)), ",")


def are_choices(cells: Sequence[str], *, has_decimal_points: bool) -> bool:
    """`cells` are the distinct ones. `has_decimal_points` says that the table's other numbers have."""
    mark = choice_mark(cells)
    ticked = [choices_in(cell, mark) for cell in cells]
    several = [each for each in ticked if len(each) > 1]
    choices = {choice for each in ticked for choice in each}
    if not several or len(choices) > MOST_CHOICES:
        return False
    if all(re.fullmatch(r"[1-9]\d?", choice) for choice in choices):
        if mark != "," or any(len(each) > 2 for each in several):
            return True
        if any(a == b for a, b in several):
            return False
        # Forms list the ticks in order. So many decimals would seldom all rise like that.
        all_rise = all(int(a) < int(b) for a, b in several)
        is_few = max(map(int, choices)) <= max(9, len(choices))
        return is_few and (has_decimal_points or (all_rise and len(several) >= 6))
    if not any(re.search(r"[^\W\d]", choice) for choice in choices) or any(
        re.search(r"\d,\d", c) for c in cells
    ):
        return False
    # In “Lyon, France” each word keeps its place. A choice turns up both first and later.
    first, later = {each[0] for each in ticked if each}, {c for each in several for c in each[1:]}
    return len(several) >= 2 and 3 * len(first & later) >= len(choices)
