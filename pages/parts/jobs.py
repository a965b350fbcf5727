"""Long runs in a background thread, so that a page stays live and can cancel them."""

import logging
import threading
import weakref
from collections.abc import Callable

import streamlit as st

from linklab.experiments.summary import Reproduction
from linklab.experiments.trials import Progress

# One visitor's run at a time leaves the rest of the processor to everyone's clicks.
# The shared quick runs have a turn of their own, or a page would open on a queue.
_turns = {"own": threading.Semaphore(1), "shared": threading.Semaphore(1)}


class CancelledError(Exception):
    pass


class Job:
    def __init__(self, work: Callable[[Progress], Reproduction], owner: object = None) -> None:
        """The run ends by itself once its `owner` is gone."""
        self.share: float | None = None
        """None while it waits for its turn."""
        self.result: Reproduction | None = None
        self.problem = ""
        self.cancelled = False
        self._owner = None if owner is None else weakref.ref(owner)
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    @property
    def is_running(self) -> bool:
        return not (self.result or self.problem or self.cancelled)

    def cancel(self) -> None:
        self.cancelled = True

    def _advance(self, share: float) -> None:
        self.share = share
        if self.cancelled or (self._owner and self._owner() is None):
            raise CancelledError

    def _run(self, work: Callable[[Progress], Reproduction]) -> None:
        with _turns["own" if self._owner else "shared"]:
            try:
                self._advance(0)
                self.result = work(self._advance)
            except CancelledError:
                self.cancelled = True
            except ValueError as error:
                self.problem = str(error)
            except Exception:
                logging.getLogger("linklab").exception("An experiment failed")
                self.problem = "The run failed. The details are in the server's log."


@st.fragment(run_every=0.7)
def watch(job: Job, *, may_cancel: bool) -> None:
    if not job.is_running:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        text = (
            "Waiting for another run to end" if job.share is None else f"Running: {job.share:.0%}"
        )
        st.progress(job.share or 0.0, text)
        if may_cancel and st.button("Cancel"):
            job.cancel()
            st.rerun()
