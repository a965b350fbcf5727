"""The bridge to assets/web: serving its files, and sending large values only once."""

import hashlib
from collections.abc import Callable, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from linklab.paths import ASSETS

WEB = ASSETS / "web"

# Loads a module of assets/web and passes each update on to it. Two import() calls for one module
# can resolve in either order, so all updates wait on the same promise.
_LOADER = """
export default function (component) {
  const url = (path) => new URL(path, document.baseURI).href;
  const modules = (globalThis.linklabModules ??= {});
  const loaded = (modules[component.data.module] ??= import(url(component.data.module)));
  loaded.then((module) => module.render(component, url));
  return () => loaded.then((module) => module.unmount(component));
}
"""

# A value that is expensive to send: what it depends on, and how to make it.
Part = tuple[object, Callable[[], Any]]


def mount(module: str, key: str, data: Mapping[str, Any], parts: Mapping[str, Part]) -> None:
    """Show a module. A part's value is left out if the browser says that it has it."""
    held = message_from(key).get("held", {})
    packed = {}
    for name, (inputs, make) in parts.items():
        tag = _digest(repr(inputs).encode())
        packed[name] = {"tag": tag} if held.get(name) == tag else {"tag": tag, "value": make()}
    component, web, plotly = _registered()
    component(
        key=key,
        data={
            **data,
            "parts": packed,
            "module": f"{web}/{module}",
            "plotly": f"{plotly}/plotly.min.js",
        },
        on_message_change=lambda: None,
    )


def message_from(key: str) -> Mapping[str, Any]:
    return st.session_state.get(key, {}).get("message") or {}


@st.cache_resource(show_spinner=False)
def _registered() -> tuple[Any, str, str]:
    """The component, and the addresses of our files and of Plotly's."""
    component = st.components.v2.component("linklab", js=_LOADER, isolate_styles=False)
    return component, _serve(WEB), _serve(_plotly_folder())


def _serve(folder: Path) -> str:
    """The folder's relative address. It changes with the files, so no browser keeps an old copy.

    The old component API is the only one that serves a folder of our choosing.
    """
    stamps = [(path.name, path.stat().st_mtime) for path in sorted(folder.glob("*.js"))]
    return f"component/{declare_component(_digest(repr(stamps).encode()), path=folder).name}"


def _plotly_folder() -> Path:
    spec = find_spec("plotly")
    assert spec is not None
    return Path(str(spec.origin)).parent / "package_data"


def _digest(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=6).hexdigest()
