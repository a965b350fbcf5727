import streamlit as st

from pages.parts.widgets import waking


def test_only_a_new_message_of_a_waker_marks_a_run_as_not_hers(monkeypatch):
    monkeypatch.setattr(st, "session_state", state := {"room": {"message": {"time": 1}}})
    waking.note("room")
    assert not waking.is_woken()
    state["room"] = {"message": {"time": 2}}
    assert waking.is_woken()
    del state["room"]  # another page
    assert not waking.is_woken()
