"""`chempipe dictionary build` and `chempipe dictionary concepts`."""

import re
from dataclasses import asdict
from pathlib import Path

import click

from chempipe import bundles
from chempipe.cli import options
from chempipe.progress import count, say


@click.group("dictionary")
def command() -> None:
    """Compile names for tagging and linking.

    \b
    Example:
      chempipe dictionary build our-compounds.csv --out our.dictionary
    """


@command.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True, type=Path)
@click.option(
    "--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The new file."
)
@click.option(
    "--base",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The dictionary to start from.  [default: the bundled one]",
)
@click.option("--alone", is_flag=True, help="Start from nothing: hold the sources' names only.")
@click.option(
    "--type",
    "type_",
    metavar="TYPE",
    help="The type of table rows and OBO terms that do not tell their own.",
)
@options.as_json
def build(
    sources: tuple[Path, ...],
    out: Path,
    base: Path | None,
    alone: bool,
    type_: str | None,
    as_json: bool,
) -> None:
    """Add your own names, or a vocabulary's files, to the bundled dictionary.

    A source is a name/id/type table, MeSH XML, CTD, Jochem, OBO, NCBI's gene_info or names.dmp, or
    cellosaurus.txt. Nothing bundled is lost, except that a vocabulary's own file replaces the
    earlier version of its records.

    \b
    Examples:
      chempipe dictionary build our-compounds.csv --out our.dictionary
      chempipe dictionary build desc2027.gz supp2027.gz --out mesh2027.dictionary
      chempipe annotate --dictionary mesh2027.dictionary
    """
    if alone and base:
        raise click.UsageError("--alone and --base contradict each other. Give one of them.")
    from chempipe.dictionary.build import build_dictionary

    say(f"Compiling {', '.join(path.name for path in sources)}")
    summary = build_dictionary(sources, out, None if alone else base or bundles.DICTIONARY, type_)
    for source in summary.sources:
        unlinked = f", {source.without_id:,} with no id" if source.without_id else ""
        say(f"Added from {source.path} ({source.format}): {_names(source.names)}{unlinked}.")
    if summary.base:
        say(f"Kept from {summary.base}: {_names(summary.kept)}.")
        say(f"Replaced: {_names(summary.replaced)}.")
    if summary.revised_records or summary.moved_ids:
        say(
            f"MeSH records: {summary.revised_records:,} revised, {summary.moved_ids:,} moved to a "
            f"new id, {summary.dropped_ids:,} retired."
        )
    say(f"Wrote {out}: {_names(summary.names)}. Next: chempipe annotate --dictionary {out}")
    if as_json:
        options.print_json(asdict(summary))


@command.command()
@options.dictionary
@click.option(
    "--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="A .parquet file."
)
def concepts(dictionary: Path, out: Path) -> None:
    """Write every concept with its id, type, name and parents, as Parquet.

    \b
    Example:
      chempipe dictionary concepts --out concepts.parquet
    """
    from chempipe.dictionary.listing import write_concepts

    say(f"Wrote {out}: {count(write_concepts(dictionary, out), 'concept')}.")


def _names(counts: dict[str, int]) -> str:
    parts = [f"{number:,} {_in_words(type_)}" for type_, number in counts.items() if number]
    return f"{', '.join(parts) or 'no'} name{'s' * (sum(counts.values()) != 1)}"


def _in_words(type_: str) -> str:
    """Spell `CellLine` as "cell line"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", type_).lower()
