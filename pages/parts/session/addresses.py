"""The pages' addresses, and links to them."""

import re

import streamlit as st

# File name (and address), title, icon.
PAGES = [
    ("explore", "Explore", "scatter_plot"),
    ("data", "Data", "table"),
    ("gallery", "Gallery", "photo_library"),
    ("attributes", "Columns", "tune"),
    ("results", "Results", "insights"),
    ("learn", "Learn", "school"),
    ("experiments", "Experiments", "science"),
]


def link_to(page: str, parameter: str, code: str) -> str:
    return f"{app_address(st.context.url or '')}/{page}?{parameter}={code}"


def app_address(page_address: str) -> str:
    """A host may serve the app in a frame under /~/+, but its public address has no such part."""
    names = "|".join(["join", *(name for name, _, _ in PAGES)])
    return re.sub(rf"(/~/\+)?((?<!/)/({names}))?/?$", "", page_address)
