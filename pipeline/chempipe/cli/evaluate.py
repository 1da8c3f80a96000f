"""`chempipe evaluate`."""

from dataclasses import asdict
from pathlib import Path

import click

from chempipe import bundles
from chempipe.cli import options
from chempipe.progress import count, printable, say

_FILE = click.Path(dir_okay=False, path_type=Path)
_TITLES = {"spans": "Exact spans", "concepts": "Concepts", "linking": "Ids of gold spans"}


@click.command()
@click.argument("gold", type=_FILE)
@options.model
@options.dictionary
@click.option("--predictions", type=_FILE, help="Score this file, and run no model.")
@click.option("--type", "types", multiple=True, help="Score only this type.")
@click.option("--retired-ids", type=_FILE, help="A table of retired ids and their current ones.")
@click.option(
    "--calibration", is_flag=True, help="Show how often mentions of each score are right."
)
@options.html
@options.as_json
def command(
    gold: Path,
    model: str,
    dictionary: Path,
    predictions: Path | None,
    types: tuple[str, ...],
    retired_ids: Path | None,
    calibration: bool,
    html: Path | None,
    as_json: bool,
) -> None:
    """Score a model, or predictions, against gold annotations.

    Gives precision, recall and F1 by type: of exact spans, of each document's concept ids, and
    of the ids that the gold spans are given, where recall is the linking accuracy. The web
    page shows every miss and false hit in its context.

    \b
    Examples:
      chempipe evaluate CDR_TestSet.PubTator.txt --model default
      chempipe evaluate gold.pubtator --predictions found.pubtator --html mistakes.html
    """
    if predictions and calibration:
        raise click.UsageError("--calibration needs a model's scores: leave out --predictions.")

    from chempipe.evaluation.evaluate import evaluate_model, evaluate_predictions, read_retired

    retired = read_retired(retired_ids) if retired_ids else {}
    if predictions:
        evaluation = evaluate_predictions(gold, predictions, types)
    else:
        from chempipe.annotator import Annotator

        evaluation = evaluate_model(gold, Annotator(bundles.find_model(model), dictionary), types)

    scores = evaluation.scores(retired)
    if html:
        from chempipe.view.mistakes import mistakes_page

        page = mistakes_page(evaluation, scores["spans"], gold.name)
        html.write_text(page, encoding="utf-8", newline="\n")
        say(f"{html} shows the mistakes.")
    figures = {
        measure: {
            type_: {**asdict(s), "precision": s.precision, "recall": s.recall, "f1": s.f1}
            for type_, s in by_type.items()
        }
        for measure, by_type in scores.items()
        if by_type
    }
    bands = evaluation.reliability() if calibration else []
    if as_json:
        documents = len(evaluation.gold.ids)
        options.print_json({"documents": documents, **figures, "calibration": bands})
        return
    for measure, by_type in figures.items():
        click.echo(f"{_TITLES[measure]:<20}{'gold':>8}{'precision':>11}{'recall':>8}{'F1':>8}")
        for type_, figure in by_type.items():
            row = "{gold:>8,}{precision:>11.2f}{recall:>8.2f}{f1:>8.2f}".format(**figure)
            click.echo(f"  {printable(type_):<18}{row}")
    if bands:
        click.echo(f"{'Mean score':<20}{'mentions':>8}{'right':>11}")
    for mentions, score, right in bands:
        click.echo(f"  {score:<18.3f}{mentions:>8,}{right:>11.3f}")
    say(f"Scored {count(len(evaluation.gold.ids), 'document')}.")
