"""`chempipe train`."""

from pathlib import Path

import click

from chempipe.cli import options
from chempipe.progress import count, say

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("recipe")
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    required=True,
    help="The folder in which the recipe's files are found.",
)
@click.option("--out", type=_FOLDER, required=True, help="The model's folder.")
@click.option(
    "--work",
    type=_FOLDER,
    help="Where word vectors and teachers are kept for reuse.  [default: OUT/work]",
)
@click.option(
    "--set", "settings", metavar="KEY=VALUE", multiple=True, help="Overrule a line of the recipe."
)
@options.dictionary
@options.as_json
def command(
    recipe: str,
    data: Path,
    out: Path,
    work: Path | None,
    settings: tuple[str, ...],
    dictionary: Path,
    as_json: bool,
) -> None:
    """Train a model from a TOML recipe, or a bundled one.

    It uses a GPU if there is one. Run again, it goes on from its last checkpoint.

    \b
    Example:
      chempipe train fine-tune --data my-labels --out my-model --set seed=2
    """
    import msgspec

    from chempipe.training.recipe import find_recipe, load_recipe

    path = find_recipe(recipe)
    load_recipe(path, settings)  # its mistakes are reported before torch is loaded

    from chempipe.training.train import Trainer

    trainer = Trainer(data=data, work=work or out / "work", dictionary=dictionary)
    history = trainer.train(path, out, settings)
    seconds = sum(epoch.seconds for epoch in history)
    say(f"Trained for {count(len(history), 'epoch')}, in {seconds:,.0f} s. The model is in {out}.")
    say(f"Next: chempipe evaluate GOLD --model {out}")
    if as_json:
        options.print_json({"model": str(out), "epochs": msgspec.to_builtins(history)})
