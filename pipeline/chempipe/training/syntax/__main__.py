"""`python -m chempipe.training.syntax DATA OUT`"""

from pathlib import Path

import click

from chempipe.errors import ChempipeError
from chempipe.evaluation.gold_files import read_gold
from chempipe.features.syntax import SyntaxTagger
from chempipe.features.syntax_bundle import save_bundle
from chempipe.training.syntax.corpora import read_genia_output
from chempipe.training.syntax.fit import fit
from chempipe.training.syntax.raw_text import agreement, share_on_borders
from chempipe.training.syntax.scoring import score
from chempipe.training.syntax.splits import Split, read_corpora


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option("--final", is_flag=True, help="Train on the validation data too, and score on test.")
def main(data: Path, out: Path, final: bool) -> None:
    """Train the POS tagger and the chunker from DATA into OUT, and print validation scores."""
    name = "test" if final else "dev"
    try:
        corpora = read_corpora(data / "syntax")
        theirs = read_genia_output(data / f"syntax/cdr-genia-jochem/{name}.conll.gz")
        gold = {
            corpus: read_gold([data / f"gold/{corpus}/{name}.pubtator.gz"])
            for corpus in ("bc5cdr", "chemdner")
        }
    except (OSError, ChempipeError) as error:
        raise click.ClickException(f"{error}\ndocs/tagging.md lists what DATA holds.") from error
    train, held_out = corpora.train, corpora.validation
    if final:
        train = Split(pos=train.pos + held_out.pos, chunk=train.chunk + held_out.chunk)
        held_out = corpora.test
    save_bundle(fit(train, corpora.craft), out)
    tagger = SyntaxTagger(out)
    tables = {
        f"GENIA {name} (trained on {len(train.pos)} abstracts)": score(tagger, held_out),
        f"Beside the GENIA tagger on BC5CDR {name}": agreement(tagger, gold["bc5cdr"], theirs),
        f"Mentions on token borders, {name}": {c: share_on_borders(gold[c]) for c in gold},
    }
    for title, scores in tables.items():
        click.echo(title)
        for measure, value in scores.items():
            click.echo(f"  {value:6.2f}  {measure}")


if __name__ == "__main__":
    main()
