"""What an estimator may offer besides its labels. It declares an offer by inheriting from it."""

from abc import ABC, abstractmethod

from linklab.arrays import Floats, Ints


class LearnsSpace(ABC):
    """It learns a distance."""

    @abstractmethod
    def learned_space(self, X: Floats) -> Floats:
        """The rows, rescaled so that Euclidean distance is the learned one. X is not checked."""

    @abstractmethod
    def column_weights(self) -> Floats:
        """By how much the learned distance lengthens a step along each column."""


class HasMemberships(ABC):
    """It says how sure it is of each row."""

    @abstractmethod
    def memberships(self, rows: Ints | None = None) -> Floats:
        """(rows, clusters): how far these fitted rows, or all, belong to each cluster. Rows sum to 1."""


class Summarises:
    """It says in a sentence what it chose."""

    summary_: str
