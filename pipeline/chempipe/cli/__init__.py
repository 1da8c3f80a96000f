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

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            say("Interrupted. Finished work is kept: run the same command again to go on.")
            ctx.exit(130)
        except (ChempipeError, OSError) as error:
            if isinstance(error, OSError) and error.errno == errno.EPIPE:
                # The reader, such as `head`, has had enough. Python flushes once more at exit.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
                ctx.exit(141)
            say(f"Error: {describe(error)}")
            ctx.exit(2 if isinstance(error, UsageError) else 1)


def _print_version(ctx: click.Context, _: click.Parameter, asked: bool) -> None:
    if not asked:
        return
    from importlib.metadata import version

    click.echo(f"chempipe {version('chempipe')}")
    for name in bundles.model_names():
        click.echo(f"model {name} {bundles.fingerprint(bundles.find_model(name))}")
    click.echo(f"dictionary {bundles.DICTIONARY.stem} {bundles.fingerprint(bundles.DICTIONARY)}")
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
    """Find chemicals and diseases in MEDLINE, link them to MeSH, and write PubTator and BioC.

    \b
    A whole run:
      chempipe ingest dumps/
      chempipe annotate --gpus 4
    """
