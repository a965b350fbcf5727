"""Fetching the model for the table's search, when she asks for it."""

from functools import partial
from typing import Any

from pages.parts.session import jobs
from pages.parts.session.visitor import Visitor

from linklab.board.row_table import missing_model
from linklab.data.model_runs import fetch_model
from linklab.models.catalogue import MODELS

JOB = "search model"


def start(visitor: Visitor) -> None:
    if model := missing_model(visitor.workspace.dataset):
        jobs.start(visitor, JOB, partial(fetch_model, model), "short", model)


def offer(visitor: Visitor) -> dict[str, Any] | None:
    """For the table, while that is open. The page shows the progress, with a way to cancel."""
    if not (model := visitor.board.query and missing_model(visitor.workspace.dataset)):
        return None
    job, about = jobs.find(visitor, JOB)
    job = job if about == model else None
    if job and job.is_running:
        jobs.result_of(job, doing="Downloading the model")
        return {"label": None, "words": "Until the model is here, the search goes by words."}
    return {
        "label": f"By meaning too (downloads {MODELS[model].megabytes} MB)",
        "words": job.problem if job and not job.cancelled else None,
    }
