"""From a state to its clusters: features, fits and hand edits, each computed when first asked for."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import numpy as np

from linklab.arrays import Floats, Ints, as_codes, safe_ratio, squared_distances
from linklab.caching import cached_property
from linklab.data.dataset import Dataset
from linklab.data.maps.projection import Projection, project
from linklab.data.phrases import text_features
from linklab.errors import InfeasibleError, InputError, Remedy
from linklab.guidance.guidance import Guidance
from linklab.guidance.preferences import Preference
from linklab.guidance.settling import holds
from linklab.measures.separation import cluster_means
from linklab.runtime.budget import BUDGET, OverBudgetError
from linklab.wording import count, doubt_notes, listed
from linklab.workspace.fitting import edited, stated, themes
from linklab.workspace.fitting.cache import Cache, Key, Purpose
from linklab.workspace.fitting.clusters import (
    Clusters,
    display_names,
    matched_to_groups,
)
from linklab.workspace.fitting.group_rows import GroupRows, rows_of_groups
from linklab.workspace.fitting.least_size import with_least_size
from linklab.workspace.fitting.memory_needs import job_bytes, room_to_fit
from linklab.workspace.fitting.methods import METHODS, Fit, Method, Task, whole_groups
from linklab.workspace.fitting.misfits import misfit_odds, oddness
from linklab.workspace.settings import Settings
from linklab.workspace.shown import Shown
from linklab.workspace.state import State

PREVIEW_CLUSTERS = 3

FEATURES = Key[Floats]()
PROJECTION = Key[Projection]()
BASELINE = Key[Fit]()
UNGUIDED = Key[Ints]()
OUTCOME = Key[Fit | InputError]()
TEXTS = Key[themes.Texts]()
ODDNESS = Key[Floats]()
EARLIER_MODELS = Key[dict[str, Any]]()


@dataclass(frozen=True, eq=False)
class Analysis:
    """Reading any of its results changes nothing but the cache."""

    dataset: Dataset
    state: State
    cache: Cache
    last_shown: Shown = field(default_factory=Shown)
    """It decides the clusters' numbers and colours, and no row's cluster."""
    preview: bool = False
    purpose: Purpose = Purpose.SHOWN
    refusal: OverBudgetError | None = None
    """If set, this is a preview that fits nothing. See `affordable`."""
    noun: str = "Cluster"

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
        return (
            self.features_key,
            self._fit_settings,
            self.preferences,
            self.preview,
            not self.refusal,
        )

    @property
    def key(self) -> tuple[object, ...]:
        """All that the clusters and their numbers depend on."""
        return (
            self.features_key,
            self.state,
            self.clusters.first_rows.tolist(),
            self.styles.tolist(),
        )

    @cached_property
    def preferences(self) -> tuple[Preference, ...]:
        """Those about columns that are in use."""
        names = set(self.dataset.attributes.names)
        return tuple(each for each in self.guidance.preferences if {each.more, each.less} <= names)

    def variant(
        self, purpose: Purpose, guidance: Guidance | None = None, **changes: Any
    ) -> "Analysis":
        """The same data under other guidance or settings."""
        settings = replace(self.settings, **changes)
        state = replace(self.state, settings=settings, guidance=guidance or self.guidance)
        # What the person accepted is evidence for any method, at any k.
        earlier = replace(
            self.state, settings=replace(self.settings, k=settings.k, method=settings.method)
        )
        state = state.after(earlier)
        if state.fit_inputs != self.state.fit_inputs:
            state = replace(state, edited_labels=None)
        return replace(self, state=state, purpose=purpose)

    def detached(self) -> "Analysis":
        """Without the cached results, to be sent to another process."""
        return replace(self, cache=Cache())

    def affordable(self) -> "Analysis":
        """Itself, fitted. If the server refuses that, the same work with its rows unclustered."""
        try:
            with self._room_to_start():
                self._make_fits()
        except OverBudgetError as error:
            return replace(self, preview=True, refusal=error.with_traceback(None))
        return self

    def _make_fits(self) -> tuple[Fit, Fit]:
        """Each is made when it is first read."""
        return self.baseline, self.fit

    def _room_to_start(self) -> AbstractContextManager[None]:
        """Taken before the features are made, or a class that waits would hold a copy each."""
        if self._is_shared or self.cache.has(BASELINE, self.purpose):
            return nullcontext()
        X, n_linked = self.dataset.X, len(self.guidance.answered_rows)
        return room_to_fit(X.shape, self.settings, n_linked, is_warm=False, extra=X.nbytes)

    def job_bytes(self, methods: Iterable[str] = (), most_rows: int | None = None) -> int:
        """What a background job needs that fits these methods, or else the present one."""
        settings = [replace(self.settings, method=name) for name in methods] or [self.settings]
        n_linked = len(self.guidance.answered_rows)
        return job_bytes(self.dataset.X.shape, settings, n_linked, most_rows)

    @property
    def _is_shared(self) -> bool:
        """Results that no guidance enters. An upload's key does not cover all that its file holds."""
        return self.dataset.is_built_in

    @cached_property
    def X(self) -> Floats:
        def compute() -> Floats:
            X = self.dataset.features(self.settings.scaling, dict(self.settings.avoided)).view()
            X.flags.writeable = False  # AutoCluster then knows it again without reading it
            return X

        return self.cache.recall(FEATURES, self.features_key, compute, shared=self._is_shared)

    @cached_property
    def group_rows(self) -> GroupRows:
        return rows_of_groups(self.guided.groups, self.guidance.answered_rows, self.X)

    @cached_property
    def guided(self) -> Guidance:
        """What a method is given: no None of these, and a row that stands for each theme."""
        groups = list(self.guidance.real_groups)
        for index, group in enumerate(groups):
            if group.about is not None and not (group.examples or group.typical) and self.accepted:
                rows = np.flatnonzero(self.accepted.labels == self.accepted.label_of(group.name))
                if len(rows):
                    groups[index] = replace(group, typical=((themes.typical_row(rows, self.X),),))
        if tuple(groups) == self.guidance.groups:
            return self.guidance
        return replace(self.guidance, groups=tuple(groups))

    @property
    def example_rows(self) -> dict[str, list[int]]:
        """The groups as the library takes them."""
        return whole_groups(self.group_rows)

    @cached_property
    def _fit_settings(self) -> Settings:
        """With a number for k, unless the method chooses one itself."""
        k, n_groups = self.settings.k, len(self.guidance.real_groups)
        if self.guidance.is_complete and n_groups:
            k = n_groups
        elif k == "auto" and self.preview:
            k = min(PREVIEW_CLUSTERS, len(self.dataset))
        elif k == "auto" and not self.method.knows_groups:
            k = len(self.variant(Purpose.CHOOSING_K, method="auto").fit.clusters)
        if k != "auto":
            k = min(max(k, n_groups), len(self.dataset))
        return replace(self.settings, k=k)

    @cached_property
    def baseline(self) -> Fit:
        """The same method, with the same seed and no answers."""
        return self.cache.recall(
            BASELINE,
            self.baseline_key,
            lambda: self._fit(self.task(*Guidance().links)),
            self.purpose,
            shared=self._is_shared,
        )

    @cached_property
    def fitted_group_rows(self) -> GroupRows:
        """Names alone stay out of a paper's method, for as long as each has a cluster to itself."""
        if self.method.knows_groups and self.accepted:  # then the typical rows have nothing to add
            return {
                name: [list(group.examples) or self.example_rows[name][:1]]
                for group in self.guided.groups
                if (name := group.name) in self.group_rows
            }
        if self.method.knows_groups or not self._has_only_names:
            return self.group_rows
        without_groups = self._outcome_with({})
        rows = [rows[0] for rows in self.example_rows.values()]
        if isinstance(without_groups, Fit) and len(set(without_groups.labels[rows])) < len(rows):
            return self.group_rows
        return {}

    @property
    def _has_only_names(self) -> bool:
        return all(group.is_only_a_name for group in self.guidance.real_groups)

    @cached_property
    def accepted(self) -> Clusters | None:
        """Where a fit starts: the clusters as she left them, and what names and conditions claim."""
        own = self.state.accepted and edited.clusters_of(self.state.accepted, self.guidance)
        known = self.state.accepted.names if self.state.accepted else ()
        groups = [group for group in self.guidance.real_groups if not group.lock]
        is_new = np.array([group.name not in known for group in groups], dtype=bool)
        has_new_theme = any(g.about is not None and g.name not in known for g in groups)
        if has_new_theme and len(text_features(self.dataset)) and not self.preview:
            texts = self.cache.recall(
                TEXTS, self.dataset.fingerprint, lambda: themes.Texts.of(self.dataset)
            )
            won = themes.sorted_by_name(
                texts,
                themes.name_vectors(self.dataset, groups),
                [[*group.examples, *chain.from_iterable(group.typical)] for group in groups],
                is_complete=self.guidance.is_complete,
            )
            won[~is_new[won]] = -1
            if (won >= 0).any():
                names = [group.name for group in groups]
                own = themes.with_themes(own or self.baseline.clusters, names, won, texts.points)
        return own and stated.with_members(own, self.guidance)

    def _outcome_with(self, group_rows: GroupRows) -> Fit | InputError:
        takes_choice = self.method.knows_groups and self._is_chosen
        if self.preview or not (self.guidance.pairs or group_rows or takes_choice):
            return self.baseline
        if not (self.method.takes_pairs or group_rows):
            from linklab.cluster.preference import PAIRS_IGNORED

            return replace(self.baseline, notes=(*self.baseline.notes, PAIRS_IGNORED))

        def attempt() -> Fit | InputError:
            try:
                return self._fit(self.guided_task(group_rows))
            except OverBudgetError:
                raise  # it says nothing about the answers, and may not last
            except InputError as error:
                return error.with_traceback(None)

        inputs: object = self.baseline_key, self.guidance.pairs, group_rows, self.guidance.confirmed
        if self.method.knows_groups:
            inputs = (
                inputs,
                self.state.accepted,
                self.guidance.real_groups,
                self.guidance.is_complete,
            )
        return self.cache.recall(OUTCOME, inputs, attempt, (self.purpose, bool(group_rows)))

    @cached_property
    def _outcome(self) -> Fit | InputError:
        return self._outcome_with(self.fitted_group_rows)

    @property
    def infeasible(self) -> InfeasibleError | None:
        return self._outcome if isinstance(self._outcome, InfeasibleError) else None

    @property
    def failure(self) -> InputError | None:
        """Why the method could not use the answers, if it could not. Its remedies are settings."""
        if self.infeasible:
            k = len(self.baseline.clusters) + 1
            remedies = [
                Remedy(f"Use {k} clusters", {"k": k}),
                Remedy("Let a pair be broken", {"method": "pck"}),
            ]
            return InputError(self.infeasible.cause(self.dataset.row_name), remedies=remedies)
        return self._outcome if isinstance(self._outcome, InputError) else None

    @cached_property
    def fit(self) -> Fit:
        """The method's clustering with the answers, or without them if they cannot be met."""
        fit = self._outcome if isinstance(self._outcome, Fit) else self.baseline
        if self.group_rows and not any(fit.clusters.names):
            whole = {name: [rows] for name, rows in self.example_rows.items()}
            return replace(fit, clusters=matched_to_groups(fit.labels, whole))
        return fit

    @cached_property
    def _styled(self) -> tuple[Clusters, Ints]:
        groups = self.guidance.groups
        if self.state.edited_labels:
            clusters = Clusters.unpacked(self.state.edited_labels, groups).tidied()
        elif self.fit.sureness and not self.failure:  # it was given the edits
            clusters = self.fit.clusters.tidied()
        else:
            clusters = self._fit_with_edits().tidied()
        clusters = self._as_stated(self._sized(clusters, self.guidance))
        styles = self.last_shown.styles_for(clusters)
        return clusters.in_order(styles.argsort()), np.sort(styles)

    def _as_stated(self, clusters: Clusters) -> Clusters:
        guidance, units = self.guidance, self.dataset.units
        if self.refusal:
            return clusters
        if guidance.is_complete or units is not None or any(g.where for g in guidance.groups):
            given = guidance if self.state.edited_labels else self.guided
            clusters = stated.with_hard_facts(
                clusters, given, units, self.X, may_add=self.settings.k == "auto"
            )
        if guidance.misfits and not self.state.edited_labels:
            clusters = stated.with_misfits(clusters, guidance, units, self.misfit_odds)
        return clusters

    @property
    def oddness(self) -> Floats:
        return self.cache.recall(ODDNESS, self.features_key, lambda: oddness(self.X))

    @cached_property
    def misfit_odds(self) -> Floats:
        """Each row's log odds of being none of these."""
        members = [row for group in self.guidance.real_groups for row in group.examples]
        return misfit_odds(self.X, self.oddness, self.guidance.misfits, members)

    def _fit_with_edits(self) -> Clusters:
        """For a method that knows only pairs. No pair that it keeps is broken for an edit's sake."""
        clusters, guidance = self.fit.clusters, self.guided
        if self.accepted and not self.preview and (self._is_chosen or not self._has_only_names):
            agreeing = edited.agreeing(self.guidance, self.accepted)
            before = self if agreeing == self.guidance else self.variant(Purpose.AGREEING, agreeing)
            clusters = edited.with_changes(self.accepted, before.fit.clusters, clusters)
        # The parts of a merged group are fitted apart, so the method may think a cannot-link kept.
        kept = holds(self.fit.labels, *guidance.stacked) | self.is_bound_by_pairs
        is_edited = clusters is not self.fit.clusters or any(
            g.placed or g.lock for g in guidance.groups
        )
        if not is_edited and holds(clusters.labels, *guidance.stacked)[kept].all():
            return clusters
        return edited.keeping(clusters, guidance, kept, self.space, self.settings.k == "auto")

    @property
    def _is_chosen(self) -> bool:
        return bool(self.state.accepted and self.state.accepted.is_chosen)

    def _sized(
        self, clusters: Clusters, guidance: Guidance, space: Floats | None = None
    ) -> Clusters:
        least = self.settings.least_rows(len(self.dataset))
        if least == 1 or self.refusal or not clusters.too_small(least):
            return clusters
        is_free = np.ones(len(self.dataset), dtype=bool)
        is_free[list(guidance.answered_rows)] = False
        for group in guidance.groups:
            is_free[list(group.given)] = is_free[group.locked_rows] = False
        space = self.space if space is None else space
        return with_least_size(
            clusters, space, least, is_free, keeps_count=self.settings.k != "auto"
        )

    @cached_property
    def unguided_labels(self) -> Ints:
        """What would be on show without any answer."""

        def compute() -> Ints:
            metric = self.baseline.metric
            space = metric.learned_space(self.X) if metric else self.X
            return self._sized(self.baseline.clusters, Guidance(), space).labels

        if self.settings.min_size is None:
            return self.baseline.labels
        return self.cache.recall(
            UNGUIDED, (self.baseline_key, self.settings.k), compute, self.purpose
        )

    @property
    def is_bound_by_pairs(self) -> bool:
        """Whether every pair is to hold: the method keeps pairs, and has not said that some are slips."""
        has_slips = self.fit.sureness and self.fit.model.n_slips_
        return self.method.keeps_pairs and not (self.preview or self.failure or has_slips)

    @cached_property
    def notes(self) -> list[str]:
        """What the person should know about how her answers and settings were followed."""
        n_doubted = sum(row in self.guidance.group_of for row in self.fit.doubted)
        notes = [*self.fit.notes, *doubt_notes(n_doubted), *self._on_groups()]
        n_broken = int((~holds(self.labels, *self.guidance.stacked)).sum())
        if n_broken and self.is_bound_by_pairs:
            locks = " and your locks" if any(group.lock for group in self.guidance.groups) else ""
            notes.append(
                f"{count(n_broken, 'pair')} cannot hold with {count(len(self.clusters), 'cluster')}"
                f"{locks}. Ask for more clusters, or set their number to auto."
            )
        least = self.settings.least_rows(len(self.dataset))
        if least > 1 and not self.refusal and (small := self.clusters.too_small(least)):
            names = listed([self.cluster_names[h] for h in small])
            notes.append(
                f"{names} cannot reach the least size, since "
                "your answers and groups leave too few rows to move. Lower it, or ask for fewer clusters."
            )
        return notes

    def _on_groups(self) -> Iterator[str]:
        groups, units = self.guidance.groups, self.dataset.units
        has_texts = len(text_features(self.dataset)) > 0
        has_themes = any(group.about is not None and not group.lock for group in groups)
        if has_texts and has_themes and self.dataset.schema.text in (None, "words"):
            yield "Names find texts only by the words that they share. Compare by meaning to find more."
        if not self.preview and (empty := [g for g in groups if g.name not in self.clusters.names]):
            way_out = "describe it, or " if has_texts and has_themes else ""
            names = listed([f"“{group.name}”" for group in empty])
            yield f"No row is in {names} yet. To fill a group, {way_out}put a row in it."
        if units is not None and (n := len(np.unique(units[self.labels != self.labels[units]]))):
            yield f"A condition or a lock parts {count(n, 'set')} of rows that a column keeps together."

    @property
    def clusters(self) -> Clusters:
        """The result: the fit, with the edits by hand."""
        return self._styled[0]

    @property
    def labels(self) -> Ints:
        return self.clusters.labels

    @property
    def styles(self) -> Ints:
        """For each cluster, which colour and shape it has."""
        return self._styled[1]

    @property
    def numbers(self) -> Ints:
        """What people call each cluster. It keeps its number while it exists, so some may be unused."""
        return self.styles + 1

    def cluster_numbered(self, number: int) -> int:
        """The label of the cluster that has this number."""
        numbers = self.numbers.tolist()
        if number not in numbers:
            raise InputError(f"There is no cluster {number}. There are {listed(numbers, most=30)}.")
        return int(numbers.index(number))

    @property
    def row_styles(self) -> Ints:
        return self.styles[self.labels]

    @cached_property
    def cluster_names(self) -> list[str]:
        return display_names(self.clusters.names, self.numbers.tolist(), self.noun)

    def misfits(self, rows: Ints) -> Floats:
        """(rows, the fit's clusters): lower is a better fit."""
        misfits = np.full((len(rows), len(self.fit.clusters)), np.inf)
        if self.fit.sureness:
            memberships = self.fit.sureness.memberships(rows)
            misfits[:, : memberships.shape[1]] = -memberships
        else:
            used, means = self._centres
            misfits[:, used] = squared_distances(self.space[rows] - means[0], means - means[0])
        return misfits

    @cached_property
    def _centres(self) -> tuple[Ints, Floats]:
        used, codes = np.unique(self.fit.labels, return_inverse=True)
        return used, cluster_means(self.space, codes)

    @cached_property
    def space(self) -> Floats:
        """The rows under the learned metric."""
        return self.fit.metric.learned_space(self.X) if self.fit.metric else self.X

    @property
    def unscaled_stretch(self) -> Floats | None:
        """What each feature is multiplied by, scaling and learned metric together."""
        if self.fit.metric is None:
            return None
        scaled_by = safe_ratio(self.X.std(axis=0), self.dataset.X.std(axis=0))
        return self.fit.metric.column_weights() * scaled_by

    @property
    def projection(self) -> Projection:
        return self.cache.recall(
            PROJECTION, self.features_key, lambda: project(self.X), shared=self._is_shared
        )

    @cached_property
    def learned_projection(self) -> Projection:
        """The picture under the learned metric, at unit size so that refits do not jump."""
        with BUDGET.reserve(2 * self.X.nbytes, "This view", "Choose another under View."):
            points, kept = project(self.space, like=self.projection.points)
        return Projection(points / (points[:, 0].std() or 1), kept)

    @property
    def earlier_models(self) -> dict[str, Any]:
        """They can be large, so a variant shares the main ones wherever they would fit."""
        inputs = self.features_key, self.settings.seed, self.preferences
        fits = self.cache.holds(EARLIER_MODELS, inputs, Purpose.SHOWN)
        purpose = Purpose.SHOWN if fits else self.purpose
        return self.cache.recall(EARLIER_MODELS, inputs, dict, purpose, shared=self._is_shared)

    def task(self, must: Ints, cannot: Ints) -> Task:
        attributes, earlier = self.dataset.attributes, self.earlier_models
        return Task(self.X, self._fit_settings, must, cannot, self.preferences, attributes, earlier)

    def guided_task(self, group_rows: GroupRows) -> Task:
        task = self.task(*self.guidance.links)
        edits = None
        if self.method.knows_groups:
            edits = edited.for_auto(self.accepted, self.guided, list(group_rows), len(self.X))
        return replace(task, group_rows=group_rows, confirmed=self.guidance.confirmed, edits=edits)

    def _fit(self, task: Task) -> Fit:
        if self.refusal:
            return Fit(Clusters.unnamed(np.zeros(len(task.X), dtype=np.int64)))
        n_linked = len(self.guidance.answered_rows) + sum(
            map(len, whole_groups(task.group_rows).values())
        )
        is_warm = self.method.estimator in task.earlier
        with room_to_fit(task.X.shape, task.settings, n_linked, is_warm=is_warm):
            return self._plain_kmeans(task) if self.preview else self.method.fit(task)

    def _plain_kmeans(self, task: Task) -> Fit:
        from scipy.cluster.vq import kmeans, vq

        centres = kmeans(self.X, int(task.settings.k), iter=10, rng=self.settings.seed)[0]
        return Fit(Clusters.unnamed(as_codes(vq(self.X, centres)[0])))
