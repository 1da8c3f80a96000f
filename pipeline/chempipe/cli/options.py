"""Options that several commands share."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from chempipe import bundles


class NonEmptyPath(click.Path):
    """Refuses an empty path: an unset shell variable, which would mean the current folder."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value == "":
            self.fail("the path is empty.", param, ctx)
        return super().convert(value, param, ctx)


class Dictionary(NonEmptyPath):
    """A dictionary's path, or `default` for the bundled one."""

    def __init__(self) -> None:
        super().__init__(exists=True, dir_okay=False, path_type=Path)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value in ("default", bundles.DICTIONARY):
            return bundles.DICTIONARY
        return super().convert(value, param, ctx)


corpus = click.option(
    "--corpus",
    type=NonEmptyPath(file_okay=False, path_type=Path),
    default="corpus",
    envvar="CHEMPIPE_CORPUS",
    show_default=True,
    show_envvar=True,
    help="The folder of Parquet that holds the documents.",
)
model = click.option(
    "--model",
    metavar="NAME_OR_DIR",
    default="default",
    show_default=True,
    help="A bundled model, or a folder that `chempipe train` wrote.",
)
dictionary = click.option(
    "--dictionary",
    type=Dictionary(),
    default="default",
    help="A file that `chempipe dictionary build` wrote.  [default: the bundled one]",
)
workers = click.option(
    "--workers",
    type=click.IntRange(min=1),
    help="How many work at once.  [default: one for each allowed core]",
)
as_json = click.option(
    "--json", "as_json", is_flag=True, help="Print a summary object to standard output."
)


def _check_page(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    """A slip in the order of arguments must not write a page over the user's data."""
    if path and path.is_file() and path.stat().st_size and path.suffix not in (".html", ".htm"):
        raise click.BadParameter(f"{str(path)!r} exists. Give a name that ends in .html.")
    return path


html = click.option(
    "--html",
    type=NonEmptyPath(dir_okay=False, path_type=Path),
    callback=_check_page,
    help="Write a self-contained web page to this file.",
)


def print_json(summary: Mapping[str, object]) -> None:
    """What `--json` does."""
    click.echo(json.dumps(summary))
