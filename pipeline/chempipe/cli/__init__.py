"""The `chempipe` command. Each subcommand is `command` in the module of its name."""

import errno
import importlib
import os
import sys
from typing import Any, cast

import click

from chempipe import bundles
from chempipe.errors import ChempipeError, UsageError
from chempipe.progress import describe, say

COMMANDS = (
    *("ingest", "tag", "annotate", "export", "status", "remove", "show"),
    *("train", "evaluate", "vectors", "dictionary"),
)


class _Commands(click.Group):
    """Loads a command when it is asked for, and turns errors into messages and exit statuses."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return cast(click.Command, importlib.import_module(f"{__name__}.{cmd_name}").command)

    def main(self, *args: Any, **kwargs: Any) -> Any:
        _reopen_closed_streams()
        try:
            return super().main(*args, **kwargs)
        except OSError as error:  # in printing the help or the version
            sys.exit(_report(error))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
            return result
        except KeyboardInterrupt:
            say("Interrupted. Finished work is kept: run the same command again to go on.")
            ctx.exit(130)
        except (ChempipeError, OSError) as error:
            ctx.exit(_report(error))


def _report(error: ChempipeError | OSError) -> int:
    """Say what went wrong, and return the exit status."""
    code = error.errno if isinstance(error, OSError) and not error.filename else None
    if code == errno.EPIPE:  # the reader, such as `head`, has had enough
        _discard_output()
        return 141
    if code == errno.EBADF:
        say("Error: standard output is closed. Send it to a file, or to /dev/null.")
    else:
        say(f"Error: {describe(error)}")
    try:
        sys.stdout.flush()
    except OSError:
        _discard_output()
    return 2 if isinstance(error, UsageError) else 1


def _discard_output() -> None:
    """Python flushes standard output once more at exit, and would print that failure too."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _reopen_closed_streams() -> None:
    """Fill the standard descriptors that a service closed, lest a corpus's file get one of them.

    Standard output stays unwritable, so that a result which is sent there is not lost in silence.
    """
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:
            descriptor = os.open(os.devnull, os.O_WRONLY if name == "stderr" else os.O_RDONLY)
            os.set_inheritable(descriptor, True)
            setattr(sys, name, os.fdopen(descriptor, mode))


def _print_version(ctx: click.Context, _: click.Parameter, asked: bool) -> None:
    if not asked:
        return
    from importlib.metadata import version

    click.echo(f"chempipe {version('chempipe')}")
    for name in bundles.model_names():
        click.echo(f"model {name} {bundles.fingerprint(bundles.find_model(name))}")
    click.echo(f"dictionary default {bundles.fingerprint(bundles.DICTIONARY)}")
    ctx.exit()


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_version,
    help="Name the package, the models and the dictionary.",
)
def main() -> None:
    """Find and link chemicals, diseases, genes, species, variants and cell lines in PubMed.

    \b
    A whole run:
      chempipe ingest dumps/
      chempipe annotate --gpus 4
    """
