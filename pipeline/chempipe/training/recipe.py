"""Training recipes: TOML files that say what to build, from which files, and how."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from chempipe import bundles
from chempipe.errors import InputError, UsageError
from chempipe.network.config import (
    NO_DROPOUT,
    Config,
    Count,
    Dropout,
    Feature,
    NetworkConfig,
    Repair,
    Share,
    Size,
)
from chempipe.network.inputs import FEATURES

Positive = Annotated[float, msgspec.Meta(gt=0)]
Passes = Annotated[float, msgspec.Meta(gt=0, le=10_000)]
Seed = Annotated[int, msgspec.Meta(ge=0, lt=2**62)]


class Corpus(Config, frozen=True, kw_only=True):
    files: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]  # patterns, in the data folder
    labels: Literal["own", "teachers", "none"] = "own"  # with none, it trains a language model
    head: str = ""  # the output layer that it trains, if not the recipe's
    types: tuple[str, ...] = ()  # those that it annotates, if not all that occur in it
    rename: dict[str, str] = {}  # noqa: RUF012  (msgspec copies it)
    unsure_types: tuple[str, ...] = ()  # its mentions of these types may be anything, or nothing
    unsure_words: str = ""  # a pattern; these words, and mentions that are one, likewise
    columns: tuple[str, ...] = ("token", "label")  # of CoNLL files
    without: tuple[str, ...] = ()  # files whose documents, by id, are left out
    hold_out: Share = 0.0  # this share of its documents validates, and does not train
    replaced_copies: Count = 0  # more copies, with dictionary names in place of some mentions
    drug_share: Share = 0.0  # of the chemicals put in: brand names, codes, vaccines and classes


class Stage(Config, frozen=True, kw_only=True):
    corpora: Annotated[dict[str, Passes], msgspec.Meta(min_length=1)]  # passes in an epoch
    epochs: Size
    patience: Count = 0  # if set, stop after this many epochs with no gain, and keep the best
    batch: Size = 16  # documents
    batch_tokens: Count = 0  # if set, a batch has about this many, however long the documents
    optimiser: Literal["adam", "nadam", "sgd"] = "adam"
    learning_rate: Positive = 0.002
    schedule: Literal["constant", "linear"] = "linear"  # linear warms up, then falls to zero
    weight_decay: Annotated[float, msgspec.Meta(ge=0)] = 0.0
    clip: Positive = 5.0  # the gradient's greatest norm
    dropout: Dropout = NO_DROPOUT


class Vectors(Config, frozen=True, kw_only=True):
    file: str = ""  # word2vec's text or binary format
    text: tuple[str, ...] = ()  # patterns of files to train them on, if there is no `file`
    words: Size = 100_000  # keep this many from the top


class Recipe(Config, frozen=True, kw_only=True):
    seed: Seed = 1
    start_from: str = ""  # a model or a recipe, whose network and vocabulary are taken over
    added_features: tuple[Feature, ...] = ()  # that its BiLSTM is to read as well
    teachers: tuple[str, ...] = ()  # models or recipes
    teacher_seeds: Annotated[tuple[Seed, ...], msgspec.Meta(min_length=1)] = (1,)  # a training each
    network: NetworkConfig = NetworkConfig()
    vectors: Vectors = Vectors()
    learned_words: Count = 20_000  # the commonest words of the corpora get a learned vector
    head: str = ""  # the output layer that annotates
    repair: Repair | None = None  # if not the starting model's, or "abbreviations"
    checkpoint_seconds: Count = 30  # an epoch's end is saved if this long has passed
    corpora: dict[str, Corpus]
    validation: tuple[str, ...] = ()  # corpora; those with `hold_out` count too
    stages: Annotated[dict[str, Stage], msgspec.Meta(min_length=1)]  # run in order

    def used_corpora(self) -> dict[str, Corpus]:
        used = {*self.validation, *(name for s in self.stages.values() for name in s.corpora)}
        return {name: corpus for name, corpus in self.corpora.items() if name in used}


def find_recipe(name: str, beside: Path = Path()) -> Path:
    """A recipe's file, given its path or the name of a bundled one."""
    for path in beside / name, bundles.RECIPES / f"{name.removesuffix('.toml')}.toml":
        if path.is_file():
            return path.resolve()
    names = sorted(p.stem for p in bundles.RECIPES.glob("*.toml"))
    raise UsageError(f"{name}: no such recipe. Give a TOML file or one of {', '.join(names)}.")


def load_recipe(path: Path, settings: Sequence[str] = ()) -> Recipe:
    """`settings` are lines of TOML, such as `network.lstm_size = 200`, that overrule the file."""
    table = _read(path, ())
    for setting in settings:
        try:
            table = _merged(table, tomllib.loads(setting))
        except tomllib.TOMLDecodeError as error:
            raise UsageError(
                f"--set {setting}: {error}. Write it as in TOML, with text in quotes: "
                "--set 'repair=\"none\"'"
            ) from None
    try:
        recipe = msgspec.convert(table, Recipe)
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: {error}. docs/training.md lists a recipe's keys.") from None
    if recipe.start_from and "network" in table:
        raise InputError(f"{path}: `start_from` decides the network. Remove it or [network].")
    if recipe.network.tune_vectors and not (recipe.vectors.file or recipe.vectors.text):
        raise InputError(f"{path}: `tune_vectors` needs vectors. Set `vectors.file`, or remove it.")
    network = recipe.network
    sources = recipe.vectors.file, recipe.vectors.text, network.learned_size, network.casing_size
    if not any(sources) and network.characters == "none" and not network.lstm_features:
        raise InputError(f"{path}: the network has no inputs. Set `vectors` or `learned_size`.")
    if unknown := {*recipe.network.features, *recipe.added_features} - set(FEATURES):
        raise InputError(
            f"{path}: there is no feature {min(unknown)}. Choose from {', '.join(FEATURES)}."
        )
    for name, corpus in recipe.corpora.items():
        try:
            re.compile(corpus.unsure_words)
        except re.error as error:
            raise InputError(f"{path}: corpora.{name}.unsure_words: {error}. Correct it.") from None
    trained = {name for stage in recipe.stages.values() for name in stage.corpora}
    if unknown := {*trained, *recipe.validation} - set(recipe.corpora):
        raise InputError(
            f"{path}: there is no [corpora.{min(unknown)}]. Add it, or correct the name."
        )
    if both := trained & set(recipe.validation):
        raise InputError(
            f"{path}: {min(both)} both trains and validates. Use hold_out to split it."
        )
    if not recipe.teachers and any(c.labels == "teachers" for c in recipe.used_corpora().values()):
        raise InputError(f"{path}: a corpus is labelled by teachers. Name them in `teachers`.")
    return recipe


def _read(path: Path, extending: tuple[Path, ...]) -> dict[str, Any]:
    if path in extending:
        raise InputError(f"{path}: the recipe extends itself. Remove its `extends`.")
    try:
        table = tomllib.loads(path.read_text("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: {error}. A recipe is a TOML file in UTF-8.") from None
    if base := table.pop("extends", None):
        return _merged(_read(find_recipe(str(base), path.parent), (*extending, path)), table)
    return table


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Tables merge key by key. Setting a table or a number to false removes it."""
    merged = dict(base)
    for key, value in changes.items():
        old = base.get(key)
        if value is False and key in base and not isinstance(old, bool):
            del merged[key]
        else:
            both = isinstance(value, dict) and isinstance(old, dict)
            merged[key] = _merged(base[key], value) if both else value
    return merged
