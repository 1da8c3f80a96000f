"""Options and closing lines that the commands which work on a corpus share."""

import functools
import math
import shlex
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from chempipe.cli.options import print_json
from chempipe.errors import UsageError
from chempipe.formats.write.options import PROFILES, SUFFIXES, Options
from chempipe.progress import count, say

if TYPE_CHECKING:
    from chempipe.stages.export import Destination, Totals
    from chempipe.stages.ingest import Ingested


class _Path(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value == "":  # an unset shell variable, which would mean the whole current folder
            self.fail("the path is empty.", param, ctx)
        return super().convert(value, param, ctx)


INPUT = _Path(readable=False, path_type=Path)

mix_years = click.option(
    "--mix-years", is_flag=True, help="Accept NLM files of more than one baseline year."
)

_EXPORT = [
    click.option(
        "--out",
        type=_Path(file_okay=False, allow_dash=True),
        default="annotations",
        show_default=True,
        help="The output folder, or - for standard output.",
    ),
    click.option(
        "--format", type=click.Choice(list(SUFFIXES)), default="pubtator", show_default=True
    ),
    click.option(
        "--profile",
        type=click.Choice(list(PROFILES)),
        default="pubtator3",
        show_default=True,
        help="Whose spelling of types and ids PubTator and BioC get.",
    ),
    click.option("--compress", is_flag=True, help="Write gzip."),
    click.option(
        "--min-score",
        type=click.FloatRange(0, 1),
        default=0.0,
        help="Leave out the mentions whose confidence is lower.",
    ),
    click.option(
        "--keep-input-annotations",
        is_flag=True,
        help="Also write the annotations and relations that came with the input.",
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
    def gathered(out: str, changed_since: int | None, **given: Any) -> None:
        from chempipe.stages.export import Destination

        if out == "-" and given["as_json"]:
            raise UsageError("--json and --out - both write to standard output: drop one.")
        options = Options(**{name: given.pop(name) for name in Options.__dataclass_fields__})
        if math.isnan(options.min_score):
            raise UsageError("--min-score must be a number from 0 to 1.")
        folder = None if out == "-" else Path(out)
        command(
            destination=Destination(folder=folder, options=options, since=changed_since), **given
        )

    return functools.reduce(lambda inner, option: option(inner), reversed(_EXPORT), gathered)


def say_ingested(done: "Ingested", seconds: float) -> None:
    parts = [f"Ingested {count(done.records, 'record')} from {count(done.files, 'file')}"]
    parts[0] += f" {speed(done.records, seconds)}"
    parts += [count(done.deletions, "deletion")] if done.deletions else []
    parts += [f"{done.rejected:,} rejected"] if done.rejected else []
    parts += [f"{count(done.unchanged, 'file')} unchanged"] if done.unchanged else []
    say("; ".join(parts) + ".")


def say_exported(totals: "Totals", to: "Destination") -> None:
    held = f"{count(totals.documents, 'document')} with {count(totals.mentions, 'mention')}"
    if to.folder:
        files = count(totals.files, f"{to.options.format} file")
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


def speed(documents: int, seconds: float) -> str:
    return f"in {seconds:.1f} s" + (f" ({documents / seconds:,.0f} a second)" if documents else "")


def close(
    summary: Mapping[str, object], failures: Sequence[str], as_json: bool, next_: str
) -> None:
    """Print the summary object if it was asked for. Exit with status 1 if anything failed."""
    if as_json:
        print_json({**summary, "failures": list(failures)})
    if failures:
        say(f"{count(len(failures), 'error')}, named above. The rest is done and kept.")
        raise click.exceptions.Exit(1)
    if next_:
        say(f"Next: {next_}")


def corpus_flag(corpus: Path) -> str:
    """For a command that we suggest."""
    return "" if corpus == Path("corpus") else f" --corpus {shlex.quote(str(corpus))}"
