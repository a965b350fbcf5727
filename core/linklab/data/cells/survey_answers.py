"""Recognising survey answers: those on a scale, and those that tick several choices."""

import re
from collections.abc import Sequence

from linklab.data.cells import scale_words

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
    *scale_words.LISTED,
]
_PLACES = [
    {word: j for j, step in enumerate(scale.split("|")) for word in step.split(",")}
    for scale in _SCALES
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
    r"|prefer not to .*|refused|unknown|" + scale_words.NO_ANSWER
)
_BAND = (
    r"(under|less than|below|up to|<|over|more than|above|>)? ?[$€£]?(\d[\d,]*(?:\.\d+)?)(k?)(.*)"
)
MOST_STEPS = 15
MOST_CHOICES = 40
_MARKS = ";|,"


def scale_of(levels: Sequence[str]) -> list[str] | None:
    """The levels from low to high, without any “don't know”. None if they are no scale that we know."""
    if len(levels) > 2 * MOST_STEPS:
        return None
    plain = {name: _plain(name) for name in levels if not is_no_answer(name)}
    if not 3 <= len(plain) <= MOST_STEPS:
        return None
    texts = list(plain.values())
    for way in _listed, _graded, scale_words.graded, _bands, _between_words:
        places = way(texts)
        if places and len(set(places)) == len(places):
            return [name for _, name in sorted(zip(places, plain, strict=True))]
    return None


def is_no_answer(text: str) -> bool:
    return bool(re.fullmatch(_OFF_THE_SCALE, _plain(text)))


def sounds_like_a_step(text: str) -> bool:
    """As “never” and “very clean” do, whatever the other steps are."""
    plain = _plain(text)
    if is_no_answer(text) or len(plain) < 3:
        return False
    has_degree = re.match(r"(not at all|very|strongly|extremely|completely|totally)\b", plain)
    return bool(has_degree or scale_words.is_strong(plain)) or any(plain in p for p in _PLACES)


def _plain(name: str) -> str:
    return " ".join(scale_words.without_accents(name).replace("_", " ").replace("’", "'").split())


def _listed(texts: list[str]) -> list[float] | None:
    for place in _PLACES:
        if set(texts) <= place.keys():
            return [place[text] for text in texts]
    return None


def _between_words(texts: list[str]) -> list[float] | None:
    """A run of numbers whose ends are words alone: “Not at all”, 2, 3, 4, “Very much”."""
    numbers = {text: int(text) for text in texts if re.fullmatch(r"[1-9]", text)}
    words = [text for text in texts if text not in numbers]
    if len(words) != 2 or len(numbers) < 2:
        return None
    low, high = min(numbers.values()), max(numbers.values())
    ends = _listed(words) or _graded(words) or scale_words.graded(words)
    if not ends or ends[0] == ends[1] or low > 2 or high - low >= len(numbers):
        return None
    first, last = words if ends[0] < ends[1] else words[::-1]
    places = numbers | {first: low - 1, last: high + 1}
    return [places[text] for text in texts]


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
