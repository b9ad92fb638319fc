"""From a control's data and a form's fields to a validated intent."""

import json
from collections.abc import Iterable
from typing import Any

from pydantic import ValidationError

from ..kernel.errors import invalid_fields
from ..kernel.record import Intent

Fields = Iterable[tuple[str, str]]


def _listed(node: Any) -> Any:
    if not isinstance(node, dict):
        return node
    if node and all(key.isdecimal() for key in node):
        return [_listed(node[key]) for key in sorted(node, key=int)]
    return {key: _listed(value) for key, value in node.items()}


def nested(fields: Fields) -> dict[str, Any]:
    """`a.b` nests, `a.0` is in a list, `a[]` repeats; what is empty is left out."""
    tree: dict[str, Any] = {}
    for name, value in fields:
        if not value.strip():
            continue
        *path, leaf = name.split(".")
        node = tree
        for key in path:
            node = node.setdefault(key, {})
        if leaf.endswith("[]"):
            node.setdefault(leaf.removesuffix("[]"), []).append(value)
        else:
            node[leaf] = value
    return {key: _listed(value) for key, value in tree.items()}


def read_intent(carried: str, fields: Fields = ()) -> Intent:
    control = json.loads(carried)
    try:
        return Intent.named(control["type"]).model_validate(nested(fields) | control["data"])
    except ValidationError as error:
        raise invalid_fields(error) from None
