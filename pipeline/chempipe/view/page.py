"""Filling in a page's template. The result needs no other file, and can reach no network."""

import base64
import hashlib
from importlib.resources import files

import jinja2
from markupsafe import Markup

from chempipe.entities import ENTITY_TYPES
from chempipe.progress import count, printable


def render(name: str, /, **values: object) -> str:
    """`pages/` has the template and the script of this name."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "pages"),
        autoescape=True,
        finalize=_visible,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"counted": count, "address": address}
    folder = files(__package__) / "pages"
    style, script = ((folder / file).read_text("utf-8") for file in ("style.css", f"{name}.js"))
    policy = f"default-src 'none'; style-src '{_hash(style)}'; script-src '{_hash(script)}'"
    return environment.get_template(f"{name}.html").render(
        style=Markup(style), script=Markup(script), policy=policy, **values
    )


def address(concept: str) -> str | None:
    """Return the address of a concept's page at its vocabulary, if it has one."""
    return next(filter(None, (type_.ids.link(concept) for type_ in ENTITY_TYPES)), None)


def _visible(value: object) -> object:
    """Every value passes through here, and is escaped afterwards."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _hash(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
