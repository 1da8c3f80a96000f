"""The options and closing lines of the commands that export."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from chempipe.cli.options import NonEmptyPath
from chempipe.errors import UsageError
from chempipe.export.destination import Destination
from chempipe.formats.write.options import PROFILES, SUFFIXES, Options
from chempipe.progress import count, say

if TYPE_CHECKING:
    from chempipe.stages.exporter import Totals

_OPTIONS = [
    click.option(
        "--out",
        type=NonEmptyPath(file_okay=False, allow_dash=True),
        default="annotations",
        show_default=True,
        help="The output folder, or - for standard output. The options below, if not given, keep "
        "the values that the folder was written with.",
    ),
    click.option(
        "--format", type=click.Choice(list(SUFFIXES)), help="[default in a new folder: pubtator]"
    ),
    click.option(
        "--profile",
        type=click.Choice(list(PROFILES)),
        help="Whose spelling of types and ids PubTator and BioC get.  "
        "[default in a new folder: pubtator3]",
    ),
    click.option("--compress/--no-compress", default=None, help="Write gzip."),
    click.option(
        "--min-score",
        type=click.FloatRange(0, 1),
        help="Leave out the mentions whose confidence is lower.",
    ),
    click.option(
        "--keep-input-annotations/--no-keep-input-annotations",
        default=None,
        help="Also write the annotations and relations that came with the input.",
    ),
    click.option(
        "--types",
        metavar="TYPE,...|all",
        multiple=True,
        help="Write only the mentions of these types, such as Chemical,Disease.",
    ),
    click.option(
        "--years",
        metavar="FIRST:LAST|all",
        help="Write only the documents of these years, such as 2020: or 2015:2020.",
    ),
    click.option(
        "--language",
        metavar="CODE,...|all",
        multiple=True,
        help="Write only the documents in these languages, such as eng.",
    ),
    click.option(
        "--ids",
        metavar="FILE|all",
        help="Write only the documents that a file lists, one id on each line.",
    ),
    click.option(
        "--concept",
        metavar="ID|all",
        multiple=True,
        help="Write only the documents that mention this concept or one below it, such as "
        "MESH:D009369. Repeat it for any of several.",
    ),
    click.option(
        "--changed-since",
        metavar="RUN",
        type=click.IntRange(min=0),
        help="Write only what changed after this run, and deleted.txt.",
    ),
]


def destination(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command `export`'s options, as one `destination`."""

    @functools.wraps(command)
    def gathered(out: str, changed_since: int | None, **others: Any) -> None:
        if out == "-" and others["as_json"]:
            raise UsageError("--json and --out - both write to standard output: drop one.")
        values = {name: others.pop(name) for name in Options.__dataclass_fields__}
        given = {name: value for name, value in values.items() if value != ()}
        command(destination=Destination.parse(out, changed_since, **given), **others)

    return functools.reduce(lambda inner, option: option(inner), reversed(_OPTIONS), gathered)


def say_exported(totals: "Totals", to: Destination) -> None:
    held = f"{count(totals.documents, 'document')} with {count(totals.mentions, 'mention')}"
    if to.folder:
        files = count(totals.files, f"{totals.format} file")
        say(f"{to.folder}/ holds {held} in {files}; {totals.written:,} written now.")
    else:
        say(f"Wrote {held}.")
    if to.since is not None:
        deleted = count(totals.deleted, "id")
        say(f"That is what changed since run {to.since}. deleted.txt lists {deleted}.")
    if totals.left_out:
        say(
            f"Left out {totals.left_out:,} of the input's own annotations and relations, which do "
            "not match its text or which this format and profile cannot express."
        )
