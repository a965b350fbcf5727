"""From a state to its clusters, and the results that every page needs."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from linklab.arrays import Floats, Ints, centre_distances, safe_ratio
from linklab.caching import cached_property
from linklab.data.maps.projection import Projection, project
from linklab.errors import InfeasibleError, InputError, Remedy
from linklab.guidance.guidance import Guidance
from linklab.runtime.budget import BUDGET, OverBudgetError
from linklab.wording import listed
from linklab.workspace.fitting import proposing
from linklab.workspace.fitting.cache import Cache, Key, Purpose
from linklab.workspace.fitting.clusters import Clusters, display_names
from linklab.workspace.fitting.facts import Proposed, settle
from linklab.workspace.fitting.fits import BASELINE, Fits
from linklab.workspace.fitting.members import closed_members
from linklab.workspace.fitting.memory_needs import job_bytes, room_to_fit
from linklab.workspace.fitting.misfits import misfit_odds, oddness
from linklab.workspace.shown import Shown

PROJECTION = Key[Projection]()
UNGUIDED = Key[Ints]()
ODDNESS = Key[Floats]()


@dataclass(frozen=True, eq=False)
class Analysis(Fits):
    last_shown: Shown = field(default_factory=Shown)
    """It decides the clusters' numbers."""
    noun: str = "Cluster"

    @cached_property
    def clusters(self) -> Clusters:
        """The result: proposed, settled and numbered."""
        if self.refusal:
            return self.settled(proposing.without_a_fit(self)).numbered({})
        if shown := self.last_shown.clusters_for(self.state, self.features_key):
            return shown
        base = self.state.base
        if base and base.is_current and (left := self.base_clusters):
            return self.settled(proposing.by_base(self, left)).numbered(
                dict(enumerate(left.numbers))
            )
        propose = proposing.by_automatic if self.method.knows_groups else proposing.by_a_paper
        odds = self.misfit_odds if self.guidance.misfits else None
        return self.last_shown.numbering(self.settled(propose(self)._replace(misfit_odds=odds)))

    def settled(self, proposed: Proposed) -> Clusters:
        return settle(proposed, self.guidance, self.settings, self.members, self.dataset.units)

    @property
    def labels(self) -> Ints:
        return self.clusters.labels

    @property
    def whole_clusters(self) -> Clusters:
        """For every row of the table. One that is left out has the label −1."""
        if not self.dataset.part_of:
            return self.clusters
        return replace(self.clusters, labels=np.append(self.labels, -1)[self.dataset.rows_at])

    @cached_property
    def numbers(self) -> Ints:
        """What people call each cluster. It keeps its number while it exists, so some may be unused."""
        return np.array(self.clusters.numbers)

    @property
    def styles(self) -> Ints:
        """The numbers from 0, by which the palette and the browser go. None of these has −1."""
        return self.numbers - 1

    @property
    def row_styles(self) -> Ints:
        return self.styles[self.labels]

    @cached_property
    def cluster_names(self) -> list[str]:
        return display_names(self.clusters.names, self.clusters.numbers, self.noun)

    def cluster_numbered(self, number: int) -> int:
        """The label of the cluster that has this number."""
        numbers = self.clusters.numbers
        if number not in numbers:
            raise InputError(f"There is no cluster {number}. There are {listed(numbers, most=30)}.")
        return numbers.index(number)

    @property
    def key(self) -> tuple[object, ...]:
        """All that the clusters and their numbers depend on."""
        clusters = self.clusters
        return self.features_key, self.state, clusters.first_rows.tolist(), clusters.numbers

    def variant(
        self, purpose: Purpose, guidance: Guidance | None = None, **changes: Any
    ) -> "Analysis":
        """What she would see with other guidance or settings."""
        schema = replace(
            self.state.schema, compare=changes.pop("compare", self.state.schema.compare)
        )
        settings = replace(self.settings, **changes)
        state = self.state.changed(
            schema=schema, settings=settings, guidance=guidance or self.guidance
        )
        dataset = self.dataset if schema == self.state.schema else self.dataset.with_schema(schema)
        shown = replace(self.last_shown, closes_gaps=state.choices != self.state.choices)
        return replace(self, dataset=dataset, state=state, purpose=purpose, last_shown=shown)

    def detached(self) -> "Analysis":
        """Without the cached results, to be sent to another process."""
        return replace(self, cache=Cache())

    def affordable(self) -> "Analysis":
        """Itself, fitted. If the server refuses that, the same work with its rows unclustered."""
        try:
            with self.room_to_begin():
                _ = self.baseline, self.fit  # each is made when it is first read
        except OverBudgetError as error:
            return replace(self, refusal=error.with_traceback(None))
        return self

    def room_to_begin(self) -> AbstractContextManager[None]:
        """Taken before the features are made, or a class that waits would hold a copy each."""
        if self.is_shared or self.cache.has(BASELINE, self.purpose):
            return nullcontext()
        X, n_linked = self.dataset.X, len(self.guidance.answered_rows)
        is_warm = self.method.estimator in self.earlier_models
        return room_to_fit(X.shape, self.settings, n_linked, is_warm=is_warm, extra=X.nbytes)

    def job_bytes(self, methods: Iterable[str] = (), most_rows: int | None = None) -> int:
        """What a background job needs that fits these methods, or else the present one."""
        settings = [replace(self.settings, method=name) for name in methods] or [self.settings]
        n_linked = len(self.guidance.answered_rows)
        return job_bytes(self.dataset.X.shape, settings, n_linked, most_rows)

    @property
    def infeasible(self) -> InfeasibleError | None:
        if self.method.knows_groups or not isinstance(self.guided, InfeasibleError):
            return None
        return self.guided

    @property
    def failure(self) -> InputError | None:
        """Why the method could not use the answers, if it could not. Its remedies are settings."""
        if self.infeasible:
            k = self.infeasible.n_clusters + 1
            remedies = [
                Remedy(f"Use {k} clusters", {"k": k}),
                Remedy("Let a pair be broken", {"method": "pck"}),
            ]
            return InputError(self.infeasible.cause(self.dataset.row_name), remedies=remedies)
        if self.method.knows_groups or not isinstance(self.guided, InputError):
            return None
        return self.guided

    @cached_property
    def unguided_labels(self) -> Ints:
        """What would be on show without any answer."""
        fit, units = self.baseline, self.dataset.units
        if self.refusal or (self.settings.min_size is None and units is None):
            return fit.labels

        def compute() -> Ints:
            nothing, space = Guidance(), fit.metric.learned_space(self.X) if fit.metric else self.X
            proposed = Proposed(fit.clusters, lambda: space, nothing.stacked[1])
            members = closed_members(nothing, self.dataset, self.cache)
            return settle(proposed, nothing, self.settings, members, units).tidied().labels

        return self.cache.recall(
            UNGUIDED, (self.baseline_key, self.settings.k), compute, self.purpose
        )

    @property
    def oddness(self) -> Floats:
        return self.cache.recall(ODDNESS, self.features_key, lambda: oddness(self.X))

    @cached_property
    def misfit_odds(self) -> Floats:
        """Each row's log odds of being none of these."""
        members = [row for group in self.guidance.real_groups for row in group.examples]
        return misfit_odds(self.X, self.oddness, self.guidance.misfits, members)

    def fit_costs(self, rows: Ints) -> Floats:
        """(rows, the fit's clusters): lower is a better fit."""
        if self.fit.sureness:
            return -self.fit.sureness.memberships(rows)
        return centre_distances(self.space, self.fit.labels, len(self.fit.clusters))(rows)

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
            PROJECTION, self.features_key, lambda: project(self.X), shared=self.is_shared
        )

    @cached_property
    def learned_projection(self) -> Projection:
        """The picture under the learned metric, at unit size so that refits do not jump."""
        with BUDGET.reserve(2 * self.X.nbytes, "This view", "Choose another under View."):
            points, kept = project(self.space, like=self.projection.points)
        return Projection(points / (points.std(axis=0).max() or 1), kept)
