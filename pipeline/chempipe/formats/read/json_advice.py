"""Advice for JSON that holds articles in a shape that chempipe does not read."""

import json
from typing import Any

from chempipe.formats.read.fields import IDS, canonical

_CORD_19 = (
    "jq -c '{id: .paper_id, title: .metadata.title, abstract: [.abstract[]?.text], "
    "body: [.body_text[].text]}'"
)


def advice(record: dict[str, Any]) -> str | None:
    """Say what an object that has no id seems to be, and how to make records of it."""
    if "paper_id" in record and "body_text" in record:
        return f"it is a paper as CORD-19 parses them (convert it with `{_CORD_19}`)"
    if place := _records_in(record, 3):
        return (
            f"it is not a record, but holds some under {place}, as a search's reply does "
            f"(take them out with `jq -c '{place}[]'`)"
        )
    return None


def _records_in(value: dict[str, Any], depth: int) -> str | None:
    """The path, as jq writes it, of a list of objects that have an id and a title or text."""
    for key, item in value.items():
        step = f".{key}" if key.isascii() and key.isidentifier() else f".{json.dumps(key)}"
        if isinstance(item, list) and item and isinstance(item[0], dict):
            names = set(map(canonical, item[0]))
            if names & set(IDS) and names & {"title", "abstract"}:
                return step
        elif isinstance(item, dict) and depth and (rest := _records_in(item, depth - 1)):
            return step + rest
    return None
