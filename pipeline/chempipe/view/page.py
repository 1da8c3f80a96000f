"""Filling in a page's template. The result needs no other file, and can reach no network."""

import base64
import hashlib
import re
from importlib.resources import files

import jinja2
from markupsafe import Markup

from chempipe.progress import count, printable

_MESH = re.compile(r"(?:MESH:)?([CD][0-9]{6,9})")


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
    environment.filters |= {"counted": count, "mesh_address": mesh_address}
    folder = files(__package__) / "pages"
    style, script = ((folder / file).read_text("utf-8") for file in ("style.css", f"{name}.js"))
    policy = f"default-src 'none'; style-src '{_hash(style)}'; script-src '{_hash(script)}'"
    return environment.get_template(f"{name}.html").render(
        style=Markup(style), script=Markup(script), policy=policy, **values
    )


def mesh_address(concept: str) -> str | None:
    found = _MESH.fullmatch(concept)
    return found and f"https://meshb.nlm.nih.gov/record/ui?ui={found[1]}"


def _visible(value: object) -> object:
    """Every value passes through here, and is escaped afterwards."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _hash(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
