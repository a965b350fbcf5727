"""JSON records and JSON Lines."""

import json
import re
from typing import Any

import numpy as np

from linklab.errors import InputError
from linklab.files.columns import Column, check_shape, strings

JsonRow = dict[str, Any]

_NO_RECORDS = 'This JSON holds no table. Save a list of records, such as [{"a": 1}, {"a": 2}].'
_WHITESPACE = re.compile(r"\s*")


def is_json(content: bytes, name: str) -> bool:
    starts_so = re.match(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"[^"\n]*"\s*:', content)
    return bool(starts_so) or name.lower().endswith((".json", ".jsonl", ".ndjson"))


def json_columns(text: str, notes: list[str]) -> list[Column]:
    try:
        documents = _documents(text)
        found = _records(documents[0], notes) if len(documents) == 1 else documents
        if not _are_records(found):
            raise InputError(_NO_RECORDS)
        records = [_flat(record) for record in found]
        by_name: dict[str, dict[int, Any]] = {}
        for row, record in enumerate(records):
            for name, value in record.items():
                by_name.setdefault(name, {})[row] = value
        check_shape(len(records), len(by_name))
        return [Column(name, _cells(filled, len(records))) for name, filled in by_name.items()]
    except json.JSONDecodeError as error:
        raise InputError(
            f"Line {error.lineno} is not valid JSON ({error.msg}). The file may be cut short.",
            lines=[error.lineno],
        ) from None
    except InputError:
        raise
    except (RecursionError, OverflowError, ValueError):
        raise InputError(
            "This JSON is nested too deeply, or has a value that is no text or number."
        ) from None


def _documents(text: str) -> list[Any]:
    """One, or as many as follow each other."""
    decoder, documents, end = json.JSONDecoder(strict=False), [], 0
    while (start := _WHITESPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        document, end = decoder.raw_decode(text, start)
        documents.append(document)
        check_shape(len(documents), 1)
    return documents


def _records(document: Any, notes: list[str]) -> Any:
    """Besides a plain list: one inside an API's answer, and the other forms that pandas writes."""
    if not isinstance(document, dict):
        return document
    parts = list(document.values())
    lists = {key: part for key, part in document.items() if _are_records(part)}
    if lists:
        key = max(lists, key=lambda key: len(lists[key]))
        notes.append(f"Read the records under “{key}”.")
        return lists[key]
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        names = list(map(str, document["columns"]))
        if all(isinstance(row, list) and len(row) == len(names) for row in document["data"]):
            return [dict(zip(names, row, strict=True)) for row in document["data"]]
    if all(isinstance(part, list) and len(part) == len(parts[0]) for part in parts):
        return [dict(zip(document, row, strict=True)) for row in zip(*parts, strict=True)]
    if _are_records(parts):
        keys = list(dict.fromkeys(key for part in parts for key in part))
        check_shape(max(len(keys), len(parts)), min(len(keys), len(parts)))
        # A table has more rows than columns, as a rule.
        if all(map(str.isdigit, keys)) or (
            len(keys) > len(parts) and not all(map(str.isdigit, document))
        ):
            rows = [{name: part.get(key) for name, part in document.items()} for key in keys]
        else:
            keys, rows = list(document), parts
        if all(map(str.isdigit, keys)):
            return rows
        notes.append(
            f"Keys such as “{keys[0]}” name the rows. If they are columns, transpose the table."
        )
        return [{"key": key} | row for key, row in zip(keys, rows, strict=True)]
    return [document]


def _are_records(items: Any) -> bool:
    return isinstance(items, list) and bool(items) and all(isinstance(item, dict) for item in items)


def _flat(record: JsonRow, prefix: str = "") -> JsonRow:
    flat: JsonRow = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= _flat(value, f"{prefix}{key}.")
        else:
            flat[f"{prefix}{key}"] = value
    return flat


def _cells(filled: dict[int, Any], n_rows: int) -> Any:
    """Whole numbers stay text, which keeps every digit of a long ID."""
    values, places = [*filled.values(), None], np.full(n_rows, len(filled))
    places[list(filled)] = np.arange(len(filled))
    kinds = set(map(type, values)) - {type(None)}
    if float in kinds and kinds <= {float, int}:
        return np.array(values, dtype=np.float64)[places]
    return strings([_text(value) for value in values]).take(places)


def _text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, list) and not any(isinstance(item, dict | list) for item in value):
        return ";".join(map(_text, value))  # as a survey writes several answers
    return json.dumps(value, ensure_ascii=False)
