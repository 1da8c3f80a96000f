"""Train and test rows of Luo et al.'s and Zhai et al.'s tables.

python workflows/papers.py --list
python workflows/papers.py --data DATA --out runs luo/cdr/att zhai/crf/cnn
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import click

from chempipe.errors import ChempipeError

TESTS = {"cdr": "syntax/cdr-genia-jochem/test.conll*", "chemdner": "gold/chemdner/test.pubtator*"}
FEATURES = {
    "chunk": ["chunk"],
    "pos": ["pos"],
    "dic": ["dictionary"],
    "dic+chunk": ["dictionary", "chunk"],
    "all": ["dictionary", "chunk", "pos"],
}
STYLES = {"I": ["lstm"], "II": ["attention"], "III": ["lstm", "attention"]}


@dataclass(frozen=True)
class Row:
    name: str
    recipe: str
    corpus: str
    network: dict[str, object]  # how it differs from the recipe's
    repair: str = "none"


def rows() -> Iterator[Row]:
    for corpus, recipe in ("cdr", "papers/luo"), ("chemdner", "papers/luo-chemdner"):
        plain: dict[str, object] = {"attention": "none"}
        systems: dict[str, dict[str, object]] = {
            "bilstm": plain,
            "bilstm-doc": plain | {"lstm_scope": "document"},
            "att": {},
            "att-sent": {"attention_scope": "sentence"},
            **{
                f"att-{name}": {"attention": name} for name in ("manhattan", "cosine", "perceptron")
            },
        }
        for name, features in FEATURES.items():
            systems[f"bilstm+{name}"] = plain | {"lstm_features": features}
            for style, layers in STYLES.items():
                systems[f"att+{name}-{style}"] = {f"{layer}_features": features for layer in layers}
        for name, network in systems.items():
            yield Row(f"luo/{corpus}/{name}", recipe, corpus, network)
        yield Row(f"luo/{corpus}/bilstm+post", recipe, corpus, plain, "consistency")
    outputs: dict[str, dict[str, object]] = {
        "softmax": {"output": "softmax"},
        "crf": {},
        "crf+gazetteer": {"lstm_features": ["dictionary"]},
    }
    for output, network in outputs.items():
        for characters, size in ("none", 30), ("cnn", 30), ("lstm", 25):
            encoder = {"characters": characters, "character_size": size}
            yield Row(f"zhai/{output}/{characters}", "papers/zhai", "cdr", network | encoder)


def run(row: Row, data: Path, out: Path, settings: tuple[str, ...]) -> dict[str, object]:
    """Train the row's model in `out`, unless it is there, and score it on the test set."""
    import msgspec

    from chempipe.evaluation.scoring import span_labels, span_score
    from chempipe.network.model import Model
    from chempipe.network.predictor import Predictor
    from chempipe.text.consistency import count_inconsistent, tag_repeats
    from chempipe.training.examples import load_corpus
    from chempipe.training.recipe import find_recipe, load_recipe
    from chempipe.training.train import Trainer

    path, trainer = find_recipe(row.recipe), Trainer(data=data, work=out)
    lines = [f"network.{key} = {json.dumps(value)}" for key, value in row.network.items()]
    folder = out / row.name.removesuffix("+post")  # post-processing needs no training of its own
    history = trainer.train(path, folder, [*lines, *settings])

    recipe, model = load_recipe(path, settings), Model.load(folder)
    corpus = msgspec.structs.replace(
        recipe.corpora["train"], files=(TESTS[row.corpus],), hold_out=0
    )
    test, _ = load_corpus(corpus, data, model.config.head, trainer.tagger)
    spans = Predictor(model, plain=True).spans(test.tagged)
    if row.repair == "consistency":
        spans = tag_repeats(test.tagged.tokens, spans)
    predicted = span_labels(test.tagged, spans)
    scores = {type_: span_score(test.gold.labels, predicted, [type_]) for type_ in test.types}
    scores["all"] = span_score(test.gold.labels, predicted, test.types)
    return {
        "row": row.name,
        "seed": recipe.seed,
        "epochs": len(history),
        "best_epoch": max(history, key=lambda epoch: epoch.mean_f1).epoch,
        "epoch_seconds": round(median(epoch.seconds for epoch in history), 1),
        "device": trainer.device,
        "inconsistent": count_inconsistent(test.tagged.tokens, spans),
        **{k: [round(x, 2) for x in (s.precision, s.recall, s.f1)] for k, s in scores.items()},
    }


@click.command(help=__doc__.splitlines()[0])
@click.argument("names", nargs=-1)
@click.option("--list", "listing", is_flag=True, help="Name every row.")
@click.option("--data", type=Path, default="data", show_default=True)
@click.option("--out", type=Path, default="runs", show_default=True)
@click.option("--set", "settings", multiple=True, help="As for `chempipe train`.")
def main(
    names: tuple[str, ...], listing: bool, data: Path, out: Path, settings: tuple[str, ...]
) -> None:
    known = {row.name: row for row in rows()}
    if listing:
        click.echo("\n".join(known))
    elif not names or not set(names) <= set(known):
        raise click.UsageError("Give one or more of the rows that --list names.")
    try:
        for name in names:
            click.echo(json.dumps(run(known[name], data, out, settings)))
    except ChempipeError as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
