"""What a person has said about a table's columns."""

from dataclasses import dataclass, field

from linklab.arrays import check_choice
from linklab.data.picture_features import IMAGE_FEATURES
from linklab.data.words import TEXT_KINDS


@dataclass(frozen=True)
class Schema:
    """Each column's role, and how its text is read. None leaves that to the evidence in the table."""

    roles: dict[str, str] = field(default_factory=dict)
    decimal: str | None = None
    dates: str | None = None
    bad_values: str = "refuse"
    features: str | None = None
    """For pictures."""
    text: str | None = None
    """How texts are compared. None is "words"."""

    def __post_init__(self) -> None:
        check_choice("decimal", self.decimal or ".", (".", ","))
        check_choice("dates", self.dates or "day-first", ("day-first", "month-first"))
        check_choice("features", self.features or "pixels", list(IMAGE_FEATURES))
        check_choice("text", self.text or "words", list(TEXT_KINDS))
        check_choice("bad_values", self.bad_values, ("refuse", "gap"))

    def columns_with(self, role: str) -> list[str]:
        return [name for name, its in self.roles.items() if its == role]

    def roles_with(self, changes: dict[str, str]) -> dict[str, str]:
        """There is one ID and one true label, so a column that had such a role gives it up."""
        taken = {"id", "label"} & set(changes.values())
        return {
            name: "shown" if role in taken else role for name, role in self.roles.items()
        } | changes
