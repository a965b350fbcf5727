"""The bridge to assets/web: serving its files, and carrying messages both ways."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from linklab.board.updates import Update, tag_of
from linklab.paths import ASSETS, plotly_folder

WEB, PLOTLY = ASSETS / "web", plotly_folder()

# Loads a module of assets/web and passes each update on to it. Two import() calls for one module
# can resolve in either order, so all updates wait on the same promise.
_LOADER = """
export default function (component) {
  const url = (path) => new URL(path, document.baseURI).href;
  const modules = (globalThis.linklabModules ??= {});
  const { module: path, sent: data } = component.data;
  const loaded = (modules[path] ??= import(url(path)));
  loaded.then((module) => module.render({ ...component, data }, url));
  return () => loaded.then((module) => module.unmount(component));
}
"""


def routes() -> list[Mount]:
    """For our own scripts, and for the plotly.js that comes with the Python package."""
    return [
        Mount(root() + _address_of(folder), StaticFiles(directory=folder))
        for folder in (WEB, PLOTLY)
    ]


def root() -> str:
    base = st.get_option("server.baseUrlPath").strip("/")
    return f"/{base}/" if base else "/"


def mount(module: str, key: str, update: Update) -> None:
    data = update.as_json(message_from(key).get("cached", {}))
    data["plotly"] = f"{_address_of(PLOTLY)}/plotly.min.js"
    # One level down, since Streamlit asks at length of each top-level value whether it is a data frame.
    wrapped = {"module": f"{_address_of(WEB)}/{module}", "sent": data}
    _component()(key=key, data=wrapped, on_message_change=lambda: None)


def message_from(key: str) -> Mapping[str, Any]:
    return st.session_state.get(key, {}).get("message") or {}


@st.cache_resource(show_spinner=False)
def _component() -> Any:
    return st.components.v2.component("linklab", js=_LOADER, isolate_styles=False)


@cache
def _address_of(folder: Path) -> str:
    """It is relative, and changes with the files, so that no browser keeps an old copy."""
    stamps = [(path.name, path.stat().st_mtime) for path in sorted(folder.glob("*.js"))]
    return f"scripts/{tag_of(stamps)}"
