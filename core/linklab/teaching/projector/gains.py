"""A score against the gain. Sets are counted in the cells of a grid, so that none hides another."""

import math
from statistics import fmean, median

from linklab.teaching.projector.audience import Audience, Screen, gain_of, signed, without_sets
from linklab.wording import count

MEANINGS = {
    "informativeness": "Informativeness: the share of answers that the method got wrong alone.",
    "coherence": "Coherence: how little the pairs pull against each other. It needs both kinds.",
}
MOST_BANDS = 6
# The heights that a band of gains may have, in thousandths.
STEPS = 10, 20, 50, 100, 200, 250, 500
TENTHS = 10
FEWEST_COMPARED = 3


def against_gain(audience: Audience, score: str) -> Screen:
    """Each cell is [row, column, numbers]. A last column holds the sets that have no such score."""
    if not (sets := audience.sets):
        return without_sets(audience)
    gains = {number: round(1000 * gain_of(mark)) for number, mark in sets.items()}
    scores: dict[int, float] = {number: getattr(mark, score) for number, mark in sets.items()}
    low, high = min(-1, *gains.values()), max(1, *gains.values())  # a band on each side
    step = next((s for s in STEPS if _band(high, s) - _band(low, s) <= MOST_BANDS), STEPS[-1])
    bands = range(_band(high, step), _band(low, step) - 1, -1)

    cells: dict[tuple[int, int], list[int]] = {}
    for number, value in scores.items():
        column = TENTHS + 1 if math.isnan(value) else math.floor(TENTHS * value + 0.5)
        cells.setdefault((bands.index(_band(gains[number], step)), column), []).append(number)
    columns = [f"{tenth / TENTHS:g}" for tenth in range(TENTHS + 1)]
    if any(map(math.isnan, scores.values())):
        columns.append("none")
    grid = {
        "rows": [_row(band, step) for band in bands],
        "columns": columns,
        "cells": [[*place, numbers] for place, numbers in sorted(cells.items())],
        "across": score.capitalize(),
        "up": "Gain in ARI",
    }
    note = f"{MEANINGS[score]} The circles count {count(len(sets), 'set')}."
    return {"answer": _finding(scores, gains), "grid": grid, "note": note}


def _band(gain: int, step: int) -> int:
    """No change is a band of its own, so that the least harm is drawn below it."""
    band = math.ceil(abs(gain) / step)
    return band if gain > 0 else -band


def _row(band: int, step: int) -> Screen:
    if band == 0:
        return {"title": "no change", "tone": "plain"}
    title = f"up to {signed(band * step / 1000, 'g')}"
    return {"title": title, "tone": "good" if band > 0 else "bad"}


def _finding(scores: dict[int, float], gains: dict[int, int]) -> str:
    known = {number: value for number, value in scores.items() if not math.isnan(value)}
    if not known:
        return "No set has this score, so this class cannot tell."
    middle = median(known.values())
    higher = {number for number, value in known.items() if value > middle}
    if not higher:  # most have the highest
        higher = {number for number, value in known.items() if value == middle}
    lower = known.keys() - higher
    if min(len(higher), len(lower)) < FEWEST_COMPARED:
        return "Too few sets differ in it, so this class cannot tell."
    above, below = (signed(fmean(gains[n] for n in half) / 1000) for half in (higher, lower))
    return f"Mean gain: {above} for the {len(higher)} higher in it, {below} for the {len(lower)} lower."
