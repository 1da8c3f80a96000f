"""Options and closing lines that the commands which work on a corpus share."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Any, ClassVar, Protocol

import click

from chempipe.cli.options import Dictionary, NonEmptyPath, print_json
from chempipe.formats.input_names import AUTOMATIC, FORMATS
from chempipe.locations import is_url
from chempipe.progress import count, say


class _Input(NonEmptyPath):
    """A path, or a URL, which stays a string."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return value if is_url(str(value)) else super().convert(value, param, ctx)


INPUT = _Input(readable=False, path_type=Path)

model = click.option(
    "--model",
    metavar="NAME_OR_DIR",
    help="A bundled model, or a folder that `chempipe train` wrote.  "
    "[default: the corpus's last, or else `default`]",
)
dictionary = click.option(
    "--dictionary",
    type=Dictionary(),
    help="A file that `chempipe dictionary build` wrote, or `default` for the bundled one.  "
    "[default: the corpus's last]",
)
text_fields = click.option(
    "--text-field",
    "text_fields",
    metavar="NAME",
    multiple=True,
    help="The column or JSON field that holds the text. May be repeated.",
)
input_format = click.option(
    "--input-format",
    type=click.Choice([AUTOMATIC, *FORMATS]),
    help="Read every INPUT as this.  [default: as it was last read, or else by its content]",
)
mix_years = click.option(
    "--mix-years", is_flag=True, help="Accept NLM files of more than one baseline year."
)


class Summary(Protocol):
    """The dataclass that a stage returns."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    @property
    def failures(self) -> list[str]: ...


def close(summary: Summary, as_json: bool, next_: str) -> None:
    """Print the summary object if it was asked for. Exit with status 1 if anything failed."""
    if as_json:
        print_json(asdict(summary))
    if summary.failures:
        say(f"{count(len(summary.failures), 'error')}, named above. The rest is done and kept.")
        raise click.exceptions.Exit(1)
    if next_:
        say(f"Next: {next_}")


def corpus_flag(corpus: Path) -> str:
    """For a command that we suggest."""
    return "" if corpus == Path("corpus") else f" --corpus {shlex.quote(str(corpus))}"
