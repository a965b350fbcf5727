"""What an assignment allows. A workspace that has terms refuses every state that breaks them."""

from dataclasses import dataclass

from linklab.errors import InputError
from linklab.wording import count
from linklab.workspace.state import State

# What can be locked, and the settings that each lock covers.
LOCKS = {
    "data": ("scaling", "avoided"),
    "method": (
        "method",
        "seed",
        "metric_shape",
        "lam_factor",
        "alpha",
        "as_published",
        "authors_protocol",
    ),
    "k": ("k", "min_size"),
}
LOCK_WORDS = {
    "data": "the columns, their scaling and the preferences",
    "method": "the method and its seed",
    "k": "the number of clusters",
}
ONLY_ANSWERS = "In an assignment, only pairs and examples count. Clusters cannot be edited."
NOTHING_FOR_FREE = (
    "In an assignment, only pairs and examples count, and that would place other rows for free."
)


@dataclass(frozen=True)
class Terms:
    start: State
    """What is locked stays as it is here."""
    locked: tuple[str, ...]
    most_answers: int
    offers_true_pairs: bool
    source: str = ""
    """The code of the assignment's link, if it has one. The browser keeps it with the work."""

    @property
    def locked_settings(self) -> frozenset[str]:
        return frozenset(name for lock in self.locked for name in LOCKS[lock])

    def check(self, state: State) -> None:
        guidance, start = state.guidance, self.start
        # An edit places many rows at the price of no answer.
        if state.base or any(
            g.origin or g.placed or g.outsiders or g.lock for g in guidance.groups
        ):
            raise InputError(ONLY_ANSWERS)
        is_free = any(g.is_defined or g.is_none for g in guidance.groups) or guidance.is_complete
        is_free |= state.schema.columns_with("together") != start.schema.columns_with("together")
        if is_free or state.nested or state.schema.left_out:
            raise InputError(NOTHING_FOR_FREE)
        if guidance.n_answers > self.most_answers:
            raise InputError(
                f"This assignment allows {count(self.most_answers, 'answer')}, and that would "
                f"make {guidance.n_answers:,}. Delete one first."
            )
        if "k" in self.locked and start.settings.k != "auto":
            self._check_groups(len(guidance.groups), start.settings.k)
        if state.schema.columns_with("label") != start.schema.columns_with("label"):
            raise InputError("In an assignment, the true labels stay as they were set.")
        for lock in self.locked:
            if _covered(lock, state) != _covered(lock, start):
                raise InputError(f"This assignment locks {LOCK_WORDS[lock]}.")

    @staticmethod
    def _check_groups(n_groups: int, k: int) -> None:
        if n_groups > k:
            raise InputError(
                f"This assignment has {count(k, 'cluster')}, which is too few for {n_groups} "
                "groups. Use a group that you have."
            )


def _covered(lock: str, state: State) -> list[object]:
    values = [getattr(state.settings, name) for name in LOCKS[lock]]
    if lock == "data":
        values += [state.schema, state.guidance.preferences]
    return values
