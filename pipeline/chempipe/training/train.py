"""From a recipe to a model, by way of the vectors and the other models that it needs."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from pathlib import Path

import msgspec
import numpy as np
import torch

from chempipe import bundles
from chempipe.buffers import Array
from chempipe.errors import InputError
from chempipe.evaluation.gold_files import find_files
from chempipe.features.tagger import Tagger
from chempipe.network.crf import Lattice
from chempipe.network.model import Model
from chempipe.network.predictor import Predictor
from chempipe.network.vocabulary import Vocabulary
from chempipe.progress import say
from chempipe.training.checkpoint import Epoch
from chempipe.training.examples import Examples, Material, allowed_tags, load_corpus
from chempipe.training.folder import Folder
from chempipe.training.loop import fit
from chempipe.training.recipe import Recipe, find_recipe, load_recipe
from chempipe.training.start import annotating_head, build_vocabulary, continued, model_config
from chempipe.training.validation import Validator
from chempipe.training.vectors import read_vectors, train_vectors


@dataclass(frozen=True, kw_only=True)
class Trainer:
    data: Path
    work: Path  # for the word vectors and the models that recipes ask for on the way
    dictionary: Path = bundles.DICTIONARY
    device: str = "cuda" if torch.cuda.is_available() else "cpu"

    @cached_property
    def tagger(self) -> Tagger:
        return Tagger(self.dictionary)

    def train(self, path: Path, out: Path, settings: Sequence[str] = ()) -> list[Epoch]:
        """Train into `out`, going on from where a run of the same recipe stopped."""
        return self._ensure((path,), out, settings)

    def _ensure(self, chain: tuple[Path, ...], out: Path, settings: Sequence[str]) -> list[Epoch]:
        """`chain` has the recipes that wait for one another, and the one to train last."""
        recipe = load_recipe(chain[-1], settings)
        folder = Folder(out, recipe, chain, self.data, self.dictionary)
        if folder.finished:
            say(f"{out} already holds the model of this recipe and data.")
        else:
            self._train(recipe, chain, folder)
        return folder.history()

    def _needed(self, name: str, chain: tuple[Path, ...], seed: int | None = None) -> Model:
        """A model by its name or folder, or by its recipe, which is trained if it has not been."""
        if not name.endswith(".toml"):
            return Model.load(bundles.find_model(name))
        path = find_recipe(name, chain[-1].parent)
        seed = load_recipe(path).seed if seed is None else seed
        out = self.work / f"{path.stem}-{seed}"
        self._ensure((*chain, path), out, [f"seed = {seed}"])
        return Model.load(out)

    def _train(self, recipe: Recipe, chain: tuple[Path, ...], folder: Folder) -> None:
        path = chain[-1]
        start = self._needed(recipe.start_from, chain) if recipe.start_from else None
        head = annotating_head(recipe, path, start)
        wanted = product(recipe.teachers, recipe.teacher_seeds)
        teachers = [self._needed(name, chain, seed) for name, seed in wanted]
        say(f"Training {path.stem} into {folder.path}, on {self.device}.")
        trained, held = self._materials(recipe, head, teachers, start)
        if not held and any(stage.patience for stage in recipe.stages.values()):
            raise InputError(
                f"{path}: `patience` needs validation. Set `validation` or `hold_out`."
            )
        config = model_config(recipe, head, [*trained.values(), *held.values()], start)
        torch.manual_seed(recipe.seed)
        if start:
            model = continued(start, config)
        else:
            model = Model.new(config, self._vocabulary(recipe, list(trained.values())))
        model.network.to(self.device)

        examples = {}
        for name, material in trained.items():
            labels, types = recipe.corpora[name].labels, config.heads[material.head]
            examples[name] = Examples(
                inputs=model.encode(material.tagged),
                head=material.head,
                target=allowed_tags(material, types) if labels == "own"
                else self._taught(material, teachers) if labels == "teachers"
                else None,
            )  # fmt: skip
        folder.claim()
        validator = Validator(model, held)
        history = fit(model.network, recipe, examples, validator.f1, folder.checkpoint)

        folder.record(history)
        if calibration := validator.calibration():
            config = msgspec.structs.replace(config, calibration=calibration)
        replace(model, config=config).save(folder.path)
        folder.checkpoint.unlink(missing_ok=True)

    def _materials(
        self, recipe: Recipe, head: str, teachers: Sequence[Model], start: Model | None
    ) -> tuple[dict[str, Material], dict[str, Material]]:
        """The corpora that train, and those that validate."""
        trained, held = dict[str, Material](), dict[str, Material]()
        for name, corpus in recipe.used_corpora().items():
            known = start.config.heads.get(corpus.head or head, ()) if start else ()
            material, held_out = load_corpus(corpus, self.data, head, self.tagger, known)
            if corpus.labels == "none":
                material = replace(material, types=())
            elif corpus.labels == "teachers":
                types, *others = {t.config.heads.get(material.head) for t in teachers}
                if others or not types:
                    raise InputError(
                        f"corpora.{name}: every teacher needs a head named {material.head}, with "
                        "the same types. Correct `head` or `teachers`."
                    )
                material = replace(material, types=types)
            (held if name in recipe.validation else trained)[name] = material
            if held_out:
                held[f"{name} held out"] = held_out
        return trained, held

    def _vocabulary(self, recipe: Recipe, materials: Sequence[Material]) -> Vocabulary:
        words, vectors = list[str](), np.zeros((0, 0), np.float32)
        if recipe.vectors.file:
            words, vectors = read_vectors(self.data / recipe.vectors.file, recipe.vectors.words)
        elif recipe.vectors.text:
            files = find_files(self.data, recipe.vectors.text)
            checksum = zlib.crc32("".join(map(bundles.fingerprint, files)).encode())
            path = self.work / f"vectors-{checksum:08x}.bin"
            if not path.is_file():
                train_vectors(files, path)
            words, vectors = read_vectors(path, recipe.vectors.words)
        return build_vocabulary(words, vectors, materials, recipe.learned_words)

    def _taught(self, material: Material, teachers: Sequence[Model]) -> Lattice:
        """The teachers' distribution over tag paths: that of their mean scores."""
        emission: Array = np.ones(1, np.float32)
        transition: Array = np.ones(1)
        for teacher in teachers:
            teacher.network.to(self.device)
            inputs = teacher.encode(material.tagged)
            lattice = Predictor(teacher).lattice(inputs, material.head)
            emission = emission * lattice.emission ** (1 / len(teachers))
            transition = transition * lattice.transition ** (1 / len(teachers))
        return replace(lattice, emission=emission, transition=transition)
