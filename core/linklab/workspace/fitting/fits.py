"""A state's features, and the method's fits to them. Each is computed when it is first asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.auto.evidence import Edits
from linklab.caching import cached_property
from linklab.data.dataset import Dataset
from linklab.data.phrases import text_features
from linklab.errors import InputError
from linklab.guidance.groups import NONE_OF_THESE, Group
from linklab.guidance.guidance import Guidance
from linklab.guidance.preferences import Preference
from linklab.guidance.settling import Facts
from linklab.runtime.budget import OverBudgetError
from linklab.workspace.fitting import themes
from linklab.workspace.fitting.cache import Cache, Key, Purpose, SideCache
from linklab.workspace.fitting.clusters import Clusters
from linklab.workspace.fitting.members import closed_members
from linklab.workspace.fitting.memory_needs import room_to_fit
from linklab.workspace.fitting.methods import METHODS, Fit, Method, Task, lean_models
from linklab.workspace.fitting.stand_ins import SPREAD_ROWS, typical_rows
from linklab.workspace.settings import Settings
from linklab.workspace.state import State

Groups = dict[str, list[int]]

FEATURES = Key[Floats]()
BASELINE = Key[Fit]()
OUTCOME = Key[Fit | InputError]()
BASE = Key[Clusters]()
TEXTS = Key[themes.Texts]()
TYPICAL = Key[list[int]]()
EARLIER_MODELS = Key[dict[str, Any]](lean_models)
SIDE_MODELS = Key[dict[str, Any]]()


@dataclass(frozen=True, eq=False)
class Fits:
    """Reading any of its results changes nothing but the cache."""

    dataset: Dataset
    state: State
    cache: Cache
    purpose: Purpose = Purpose.SHOWN
    refusal: OverBudgetError | None = None
    """If set, nothing is fitted, and all rows are in one cluster."""

    @property
    def settings(self) -> Settings:
        return self.state.settings

    @property
    def guidance(self) -> Guidance:
        return self.state.guidance

    @property
    def method(self) -> Method:
        return METHODS[self.settings.method]

    @property
    def features_key(self) -> tuple[object, ...]:
        return self.dataset.fingerprint, self.settings.scaling, self.settings.avoided

    @property
    def baseline_key(self) -> tuple[object, ...]:
        """All that a fit depends on, other than the answers."""
        return self.features_key, self._fit_settings, self.preferences, not self.refusal

    @property
    def is_shared(self) -> bool:
        """Results that no guidance enters."""
        return self.dataset.is_shared

    @cached_property
    def preferences(self) -> tuple[Preference, ...]:
        """Those about columns that are in use."""
        names = set(self.dataset.attributes.names)
        return tuple(each for each in self.guidance.preferences if {each.more, each.less} <= names)

    @cached_property
    def X(self) -> Floats:
        def compute() -> Floats:
            X = self.dataset.features(self.settings.scaling, dict(self.settings.avoided)).view()
            X.flags.writeable = False  # AutoCluster then knows it again without reading it
            return X

        return self.cache.recall(FEATURES, self.features_key, compute, shared=self.is_shared)

    @cached_property
    def members(self) -> Ints:
        """For each row, the place of its lock or condition among the groups, or −1."""
        return closed_members(self.guidance, self.dataset, self.cache)

    @cached_property
    def base_clusters(self) -> Clusters | None:
        """On the rows that take part now."""
        if (base := self.state.base) is None:
            return None
        inputs = self.dataset.fingerprint, base.clusters
        clusters = self.cache.recall(BASE, inputs, lambda: base.clusters.on(self.dataset))
        return clusters if len(clusters) else None

    @cached_property
    def start(self) -> Clusters | None:
        """Where a fit starts: the clusters that she accepted, and what themes and conditions claim."""
        clusters = self._with_themes(self._accepted())
        closed = [group.name if group.is_closed else None for group in self.guidance.groups]
        if clusters is None or not any(closed):
            return clusters
        clusters = clusters.with_names(filter(None, closed))
        labels = np.array([*(clusters.names.index(name) if name else -1 for name in closed), -1])
        labels = np.where(self.members < 0, clusters.labels, labels[self.members])
        return Clusters(labels, clusters.names).tidied()

    @cached_property
    def example_rows(self) -> Groups:
        """The groups as the library takes them: each one's stand-ins, and then its examples."""
        found = {g.name: [*self._stand_ins(g), *g.examples] for g in self.guidance.real_groups}
        return {name: rows for name, rows in found.items() if rows}

    @cached_property
    def fitted_groups(self) -> Groups:
        """Those that guide the method. A name alone does only if it would have no cluster otherwise."""
        every, group = self.example_rows, {each.name: each for each in self.guidance.groups}
        if self.start and self.method.knows_groups:  # the start tells more than stand-ins could
            return {name: list(group[name].examples) or rows[:1] for name, rows in every.items()}
        guiding = {name: rows for name, rows in every.items() if not _is_only_a_name(group[name])}
        if self.start or len(guiding) == len(every):
            return guiding
        fit = self.outcome(self.guidance, guiding, "without names")
        if isinstance(fit, Fit) and not every.keys() <= set(self.named(fit).clusters.names):
            return every
        return guiding

    @cached_property
    def baseline(self) -> Fit:
        """The same method, with the same seed and no answers."""
        return self.cache.recall(
            BASELINE,
            self.baseline_key,
            lambda: self._fit(self.task(*Guidance().links)),
            self.purpose,
            shared=self.is_shared,
        )

    @cached_property
    def guided(self) -> Fit | InputError:
        groups = self.fitted_groups
        is_whole = len(groups) == len(self.example_rows)
        return self.outcome(self.guidance, groups, "" if is_whole else "without names")

    @cached_property
    def fit(self) -> Fit:
        """The method's clustering with the answers, or without them if they cannot be met."""
        return self.named(self.guided if isinstance(self.guided, Fit) else self.baseline)

    @cached_property
    def space(self) -> Floats:
        """The rows under the learned metric."""
        if self.method.learns_metric and self.fit.metric:
            return self.fit.metric.learned_space(self.X)
        return self.X

    @property
    def texts(self) -> themes.Texts:
        dataset = self.dataset
        return self.cache.recall(TEXTS, dataset.fingerprint, lambda: themes.Texts.of(dataset))

    def sorted_texts(
        self, groups: Sequence[Group], names: Floats, *, all_fit: bool = False
    ) -> Ints:
        """Each row's place among the groups that have these vectors, or −1 if it fits none."""
        base = self.base_clusters
        shown = [
            [*g.examples, *(base.rows_of(g.name) if base and g.origin else ())] for g in groups
        ]
        is_complete = all_fit or self.guidance.is_complete
        return themes.sorted_by_name(self.texts, names, shown, is_complete=is_complete)

    def outcome(self, guidance: Guidance, groups: Groups, part: str) -> Fit | InputError:
        """A fit to these pairs and groups. Each `part` keeps its last one."""
        takes_start = self.method.knows_groups and self.start
        if self.refusal or not (guidance.pairs or groups or takes_start):
            return self.baseline
        if not (self.method.takes_pairs or groups):
            from linklab.cluster.preference import PAIRS_IGNORED

            return replace(self.baseline, notes=(*self.baseline.notes, PAIRS_IGNORED))

        def attempt() -> Fit | InputError:
            task = replace(self.task(*guidance.links), groups=groups, confirmed=guidance.confirmed)
            try:
                return self._fit(replace(task, edits=self._edits(list(groups))))
            except OverBudgetError:
                raise  # it says nothing about the answers, and may not last
            except InputError as error:
                return error.with_traceback(None)

        inputs: object = self.baseline_key, guidance.pairs, groups, guidance.confirmed
        if self.method.knows_groups:
            edited = [g for g in guidance.real_groups if takes_start or g.placed or g.is_closed]
            inputs = inputs, edited, takes_start and (self.state.base, guidance.is_complete)
        return self.cache.recall(OUTCOME, inputs, attempt, (self.purpose, part))

    def named(self, fit: Fit) -> Fit:
        """Each group that did not guide it claims the cluster that has most of its rows."""
        others = (g for g in self.guidance.real_groups if g.name not in fit.clusters.names)
        rows = {g.name: np.union1d(self._rows_of(g), np.array(g.examples, int)) for g in others}
        rows = {name: each for name, each in rows.items() if len(each)}
        return replace(fit, clusters=fit.clusters.named_after(rows, always=False))

    @property
    def earlier_models(self) -> dict[str, Any]:
        """They can be large, so a variant shares the main ones wherever they would fit."""
        inputs = self.features_key, self.settings.seed, self.preferences
        if isinstance(self.cache, SideCache):  # a fit writes to the dict, so it gets its own
            own = self.cache.recall(SIDE_MODELS, inputs, dict, shared=self.is_shared)
            own.update(self.cache.lent(EARLIER_MODELS, inputs, Purpose.SHOWN) or {})
            return own
        fits = self.cache.holds(EARLIER_MODELS, inputs, Purpose.SHOWN)
        purpose = Purpose.SHOWN if fits else self.purpose
        return self.cache.recall(EARLIER_MODELS, inputs, dict, purpose, shared=self.is_shared)

    def task(self, must: Ints, cannot: Ints) -> Task:
        attributes, earlier = self.dataset.attributes, self.earlier_models
        return Task(self.X, self._fit_settings, must, cannot, self.preferences, attributes, earlier)

    @cached_property
    def _fit_settings(self) -> Settings:
        """With a number for k, unless the method chooses one itself."""
        k, n_groups = self.settings.k, len(self.guidance.real_groups)
        if self.guidance.is_complete and n_groups:
            k = n_groups
        elif k == "auto" and not (self.method.knows_groups or self.refusal):
            state = replace(self.state, settings=replace(self.settings, method="auto"))
            k = len(Fits(self.dataset, state, self.cache, Purpose.CHOOSING_K).fit.clusters)
        if k != "auto":
            k = min(max(k, n_groups), len(self.dataset))
        return replace(self.settings, k=k)

    def _fit(self, task: Task) -> Fit:
        if self.refusal:
            return Fit(Clusters.padded(np.zeros(len(task.X), dtype=np.int64)))
        n_linked = len(self.guidance.answered_rows) + sum(map(len, task.groups.values()))
        is_warm = self.method.estimator in task.earlier
        with room_to_fit(task.X.shape, task.settings, n_linked, is_warm=is_warm):
            return self.method.fit(task)

    def _accepted(self) -> Clusters | None:
        """Misfits are found anew after each fit, so they start in the cluster that is nearest."""
        base, clusters = self.state.base, self.base_clusters
        if not (base and base.is_accepted and clusters):
            return None
        # Right after naming, all figures are still those of the fit that she named.
        is_edited = any(
            g.origin == "shaped" or g.is_closed or g.is_defined or g.placed
            for g in self.guidance.groups
        )
        if base.is_current and not (is_edited or base.is_chosen):
            return None
        is_blank = (clusters.labels < 0) | (clusters.labels == clusters.label_of(NONE_OF_THESE))
        if not is_blank.any():
            return clusters
        is_open = ~is_blank & (self.members < 0)
        return clusters.filled(is_blank, is_open, self.X).tidied() if is_open.any() else None

    def _with_themes(self, clusters: Clusters | None) -> Clusters | None:
        groups = [group for group in self.guidance.real_groups if not group.is_closed]
        is_new = np.array([not clusters or g.name not in clusters.names for g in groups], bool)
        has_theme = any(g.about is not None and new for g, new in zip(groups, is_new, strict=True))
        if self.refusal or not has_theme or not len(text_features(self.dataset)):
            return clusters
        won = self.sorted_texts(groups, themes.name_vectors(self.dataset, groups))
        won[~is_new[won]] = -1
        if (won < 0).all():
            return clusters
        clusters = clusters or self.baseline.clusters
        return themes.with_themes(
            clusters, [group.name for group in groups], won, self.texts.points
        )

    def _rows_of(self, group: Group) -> Ints:
        """Those that it has before any fit, other than its examples."""
        if group.is_closed:
            return np.flatnonzero(self.members == self.guidance.groups.index(group))
        if group.holds_only_its_rows:
            return np.array(group.placed, dtype=np.int64)
        clusters = self.start or (self.base_clusters if group.origin else None)
        if clusters is None:
            return np.empty(0, dtype=np.int64)
        rows = clusters.rows_of(group.name)
        return rows[(self.members[rows] < 0) & ~np.isin(rows, group.outsiders)]

    def _stand_ins(self, group: Group) -> Sequence[int]:
        """They are no answers, so they give way to anything that she has said."""
        is_fixed = group.is_closed or group.holds_only_its_rows
        most = SPREAD_ROWS if is_fixed or group.origin == "shaped" else 1
        if (most == 1 and group.examples) or not len(rows := self._rows_of(group)):
            return ()
        inputs = self.features_key, hash(rows.tobytes()), most
        typical = self.cache.recall(
            TYPICAL, inputs, lambda: typical_rows(rows, self.X, most), group.name
        )
        answered = self.guidance.answered_rows
        if free := [row for row in typical if row not in answered]:
            return free
        if len(others := np.setdiff1d(rows, list(answered))):
            return typical_rows(others, self.X, most)
        return [row for row in typical if row not in group.examples] if is_fixed else ()

    def _edits(self, names: list[str]) -> Edits | None:
        """For AutoCluster, whose first clusters are the groups of these names."""
        if not self.method.knows_groups:
            return None
        groups, start = self.guidance.groups, self.start
        if not (start or any(group.placed or group.is_closed for group in groups)):
            return Edits()
        labels = [names.index(group.name) if group.name in names else -1 for group in groups]
        fixed, closed = np.array([*labels, -1])[self.members], []
        for group, label in zip(groups, labels, strict=True):
            fixed[list(group.placed)] = label
            if label >= 0 and (group.is_closed or group.holds_only_its_rows):
                closed.append(label)
        rows = np.flatnonzero(fixed >= 0)
        facts = Facts(rows, fixed[rows], np.array(closed, dtype=np.int64))
        if start is None:
            return Edits(np.where(np.isin(fixed, closed), fixed, -1) if closed else None, facts)
        unnamed = iter(range(len(names), len(names) + len(start)))
        own = [names.index(name) if name in names else next(unnamed) for name in start.names]
        return Edits(np.array(own)[start.labels], facts)


def _is_only_a_name(group: Group) -> bool:
    return group.origin == "named" and not (group.examples or group.is_defined or group.lock)
