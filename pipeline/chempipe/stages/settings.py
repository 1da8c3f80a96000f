"""The model and dictionary of a run: those that are given, or else those that the corpus had."""

from pathlib import Path

from chempipe import bundles
from chempipe.corpus.ledger import Ledger
from chempipe.corpus.records import Method
from chempipe.errors import UsageError
from chempipe.workers.resident import describe_method, dictionary_of


def choose_method(ledger: Ledger, model: str | None, dictionary: Path | None) -> Method:
    last = ledger.contents.method
    if model is None and last:
        try:
            bundles.find_model(last.model)
        except UsageError:
            raise _gone(ledger, "model", last.model) from None
        model = last.model
    chosen = "default" if model is None else model
    return describe_method(chosen, choose_dictionary(ledger, dictionary))


def choose_dictionary(ledger: Ledger, given: Path | None) -> Path:
    if given:
        return given
    last = ledger.contents.method
    path = dictionary_of(last) if last else bundles.DICTIONARY
    if not path.exists():
        raise _gone(ledger, "dictionary", str(path))
    return path


def _gone(ledger: Ledger, kind: str, name: str) -> UsageError:
    return UsageError(
        f"{name}: {ledger.root} was annotated with this {kind}, which has gone. Nothing was "
        f"changed. Put it back, or say where it is now with --{kind}. With `--{kind} default`, "
        "`chempipe annotate` does every document again."
    )
