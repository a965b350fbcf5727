"""The steps of a scale in Spanish, Portuguese, French, Italian, German and Dutch."""

import re
import unicodedata

# All are written without accents. Each step lists its spellings.
LISTED = [
    "nunca|casi nunca|rara vez,raramente,pocas veces|ocasionalmente,de vez en cuando"
    "|a veces,algunas veces|a menudo,frecuentemente,con frecuencia,muchas veces|muy a menudo"
    "|casi siempre|siempre",
    "nunca|quase nunca|raramente,poucas vezes|ocasionalmente|as vezes,algumas vezes"
    "|frequentemente,muitas vezes|quase sempre|sempre",
    "jamais|presque jamais|rarement|parfois,quelquefois,de temps en temps|souvent|tres souvent"
    "|presque toujours|toujours",
    "mai|quasi mai|raramente|a volte,qualche volta,talvolta|spesso|molto spesso|quasi sempre|sempre",
    "nie,niemals|fast nie|sehr selten|selten|gelegentlich|manchmal|oft,haufig|sehr oft,sehr haufig"
    "|meistens|fast immer|immer",
    "nooit|bijna nooit|zelden|af en toe|soms|regelmatig|vaak|heel vaak,zeer vaak|meestal"
    "|bijna altijd|altijd",
    "pesimo|muy malo,muy mala,muy mal|malo,mala,mal|regular,aceptable|bueno,buena,bien"
    "|muy bueno,muy buena,muy bien|excelente",
    "pessimo|muito ruim,muito mau|ruim,mau|regular,razoavel|bom,boa|muito bom,muito boa|otimo|excelente",
    "tres mauvais,tres mauvaise|mauvais,mauvaise|passable|moyen,moyenne|assez bien|bon,bonne,bien"
    "|tres bon,tres bonne,tres bien|excellent,excellente",
    "pessimo|scarso,insufficiente|sufficiente|discreto|buono|molto buono|ottimo|eccellente",
    "sehr schlecht,ungenugend|schlecht,mangelhaft|eher schlecht,weniger gut|ausreichend"
    "|mittel,mittelmassig,befriedigend,teils/teils,neutral|eher gut|gut|sehr gut|ausgezeichnet",
    "zeer slecht|slecht|onvoldoende|matig|redelijk,voldoende|goed|zeer goed,heel goed|uitstekend",
    "muy bajo,muy baja,muito baixo,muito baixa,molto basso|bajo,baja,baixo,baixa,basso,bassa"
    "|medio,media|alto,alta|muy alto,muy alta,muito alto,muito alta,molto alto",
    "tres faible|faible,bas|moyen,moyenne|eleve,elevee,fort|tres eleve,tres elevee,tres fort",
    "sehr niedrig,sehr gering,zeer laag|niedrig,gering,laag|mittel,gemiddeld|hoch,hoog|sehr hoch,zeer hoog",
    "nada,per niente,per nulla|muy poco,muito pouco|poco,pouco|algo|bastante,abbastanza"
    "|mucho,muito,molto|muchisimo,moltissimo",
    "pas du tout|peu,un peu|moyennement,moderement|assez|beaucoup|enormement,extremement",
    "gar nicht,uberhaupt nicht|kaum|wenig,ein wenig,etwas|mittelmassig,massig|ziemlich|sehr,stark"
    "|sehr stark,ausserst",
]
# How far they take a word from the middle. Below 0, they also turn it round.
_DEGREES = {
    -8: "nada|per niente|per nulla",
    -1: "poco|pouco|peu|wenig|weniger|kaum|no muy|pas tres|pas vraiment|nicht sehr|non molto|niet zo",
    1: "un poco|um pouco|un peu|ein wenig|etwas|een beetje|ligeramente",
    2: "algo|parcialmente|en parte|em parte|plutot|eher|piuttosto|parzialmente|enigszins|eerder"
    "|mas bien|moderadamente",
    3: "assez|abbastanza|ziemlich|redelijk|tamelijk|uberwiegend",
    5: "bastante",
    6: "muy|muito|tres|molto|sehr|zeer|heel|erg|stark",
    8: "totalmente|completamente|plenamente|fuertemente|fortemente|extremadamente|extremamente"
    "|tout a fait|du tout|totalement|completement|fortement|del tutto|assolutamente|voll und ganz"
    "|voll|vollig|vollkommen|ganz und gar|gar|uberhaupt|ausserst|helemaal|volledig",
}
_STRENGTH = {words: degree for degree, each in _DEGREES.items() for words in each.split("|")}
_DEGREE = re.compile(rf"\b({'|'.join(sorted(_STRENGTH, key=len, reverse=True))})\b")
_NOT = re.compile(r"\b(no|nao|pas|non|nicht|niet)\b")
_FILLER = re.compile(r"\b(de|en|em|in|d|ich|mee|estoy|estou|sono|je|ne|suis)\b|/[ao]\b|\(\w\)")
_MIDDLE = re.compile(
    r"neutr(al|aal|[oae])|(ni|nem|ne|weder|noch|teils)\b.*|.* (ni|nem|noch) .*|niet .* niet .*"
    r"|indiff?erente?|indecis[oa]?|unentschieden|teilweise|trifft teilweise zu|stimme teilweise zu"
)
_OPPOSITES = {"discordo": "concordo", "lehne ab": "stimme zu", "ablehnung": "zustimmung"}
NO_ANSWER = (
    r"no (lo )?se|no sabe.*|ns/nc|no aplica|no contesta|nao sei|nao se aplica|(je )?ne sai[st] pas"
    r"|sans (avis|opinion)|non concerne|non so|(ich )?weiss (es )?nicht|keine (angabe|antwort|meinung)"
    r"|weet (ik )?niet|geen mening|n\.?v\.?t\.?"
)


def without_accents(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(each for each in letters if not unicodedata.combining(each))


def is_strong(text: str) -> bool:
    """Whether it has a word such as “muy” or “überhaupt”."""
    return any(abs(_STRENGTH[words]) >= 6 for words in _DEGREE.findall(text))


def _has_degree(text: str) -> bool:
    return bool(_DEGREE.search(text) or _NOT.search(text))


def graded(texts: list[str]) -> list[float] | None:
    """One phrase or its opposite, in several degrees, as in “stimme eher nicht zu”."""
    parts = {text: _parts(text) for text in texts if not _MIDDLE.fullmatch(text)}
    if len(parts) < 2 or not any(map(_has_degree, parts)):
        return None
    word = min((word for _, word in parts.values()), key=len)
    signs = {word: 1} | {prefix + word: -1 for prefix in ("des", "dis", "in", "im", "un", "on")}
    if not word or not all(word in signs for _, word in parts.values()):
        return None
    places = {text: signs[word] * degree for text, (degree, word) in parts.items()}
    return [places.get(text, 0) for text in texts]


def _parts(text: str) -> tuple[int, str]:
    found = _DEGREE.search(text)
    degree, rest = _STRENGTH[found[0]] if found else 4, _DEGREE.sub(" ", text, count=1)
    if _NOT.search(rest):
        degree = -abs(degree)
    word = " ".join(re.findall(r"\w+", _FILLER.sub(" ", _NOT.sub(" ", rest))))
    if word in _OPPOSITES:
        return -degree, _OPPOSITES[word]
    return degree, word
