"""The training loop: stages of epochs, with early stopping and checkpoints."""

import time
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout

from chempipe.buffers import Array
from chempipe.errors import ChempipeError
from chempipe.network.kernels.learning import tabled_states
from chempipe.network.kernels.products import HAS_BF16
from chempipe.network.network import Network
from chempipe.progress import progress, say
from chempipe.training.checkpoint import Checkpoint, Epoch
from chempipe.training.examples import Examples, take
from chempipe.training.language_model import LanguageModel
from chempipe.training.recipe import Recipe, Stage

_ABSTRACT = 300  # tokens; the loss is that of an average document, or of this much text
_WARM_UP = 0.05  # of a linear schedule
# On a CPU, each new shape in bf16 compiles a kernel. That pays from this many documents × units.
_BF16_FROM = 1000


class Trainee(nn.Module):
    """A network, with the layers that only its pretraining uses."""

    def __init__(self, network: Network, *, pretrains: bool) -> None:
        super().__init__()
        self.network = network
        self.language_model = LanguageModel(network.config.lstm_size) if pretrains else None

    def forward(self, batch: Examples, stage: Stage) -> Tensor:
        """The loss, summed over the batch."""
        network, inputs, device = self.network, batch.inputs, self.network.device.type
        drop, large = stage.dropout, stage.batch * network.config.lstm_size >= _BF16_FROM
        # Dropout of each token's own input leaves no work for equal words to share.
        tabled = device == "cpu" and len(network.layers) == 1 and not drop.input
        narrow = device == "cuda" or (HAS_BF16 and large and not tabled)
        with torch.autocast(device, torch.bfloat16, narrow):
            words = network.words(inputs.words, drop.word)
            kept = dropout(words, drop.embedding)
            if tabled:
                h = dropout(tabled_states(network, kept, inputs), drop.output)
            else:
                h = network.states(kept, inputs, drop, 1 if batch.target is None else None)
            if batch.target is None:
                assert self.language_model
                loss: Tensor = self.language_model(h, inputs)
                return loss
            e = network.attend(h, words, inputs)
        head = network.head(batch.head)
        return head.loss(head(e), inputs.borders("sentence"), batch.target)


def fit(
    network: Network,
    recipe: Recipe,
    examples: Mapping[str, Examples],
    validate: Callable[[], dict[str, float]],
    path: Path,
) -> list[Epoch]:
    """Train in place, going on from the checkpoint at `path` if there is one."""
    torch.set_flush_denormal(True)  # sharp softmaxes make denormals, which are slow
    pretrains = any(corpus.target is None for corpus in examples.values())
    trainee = Trainee(network, pretrains=pretrains).to(network.device)
    state = Checkpoint.load(path) if path.is_file() else Checkpoint()
    if state.history:
        trainee.load_state_dict(state.weights)
        say(f"Going on after epoch {state.history[-1].epoch} of {state.history[-1].stage}.")
    saved = time.monotonic()
    for number, (name, stage) in enumerate(recipe.stages.items()):
        epochs = [epoch for epoch in state.history if epoch.stage == name]
        optimiser = _optimiser(trainee, stage)
        if epochs and not _finished(stage, epochs):
            optimiser.load_state_dict({**optimiser.state_dict(), "state": state.optimiser})
        while not _finished(stage, epochs):
            started, done = time.monotonic(), len(epochs)
            rng = np.random.default_rng([recipe.seed, number, done])
            torch.manual_seed(rng.integers(2**62))
            title = f"{name} {done + 1}/{stage.epochs}"
            loss = _epoch(trainee, optimiser, stage, done, examples, rng, title)
            seconds = time.monotonic() - started
            epoch = Epoch(stage=name, epoch=done + 1, loss=loss, seconds=seconds, f1=validate())
            scores = "".join(f", {key} {f1:.2f}" for key, f1 in epoch.f1.items())
            say(f"{title}: loss {loss:.4f}, {seconds:.1f} s{scores}")
            if stage.patience and all(epoch.mean_f1 > other.mean_f1 for other in epochs):
                state.best = {key: w.clone() for key, w in trainee.state_dict().items()}
            epochs.append(epoch)
            state.history.append(epoch)
            if _finished(stage, epochs) and state.best:
                trainee.load_state_dict(state.best)
                state.best = {}
            if time.monotonic() - saved >= recipe.checkpoint_seconds:
                state.weights, state.optimiser = (
                    trainee.state_dict(),
                    optimiser.state_dict()["state"],
                )
                state.save(path)
                saved = time.monotonic()
    return state.history


def _finished(stage: Stage, epochs: list[Epoch]) -> bool:
    if not epochs:
        return False
    since_best = len(epochs) - max(epochs, key=lambda epoch: epoch.mean_f1).epoch
    return len(epochs) >= stage.epochs or 0 < stage.patience <= since_best


def _optimiser(trainee: Trainee, stage: Stage) -> torch.optim.Optimizer:
    parameters, rate, decay = trainee.parameters(), stage.learning_rate, stage.weight_decay
    if stage.optimiser == "sgd":
        return torch.optim.SGD(parameters, rate, weight_decay=decay, fused=True)
    if stage.optimiser == "nadam":
        return torch.optim.NAdam(parameters, rate, weight_decay=decay, foreach=True)
    return torch.optim.AdamW(parameters, rate, (0.9, 0.99), weight_decay=decay, fused=True)


def _batches(
    stage: Stage, examples: Mapping[str, Examples], rng: np.random.Generator
) -> list[tuple[str, Array]]:
    """Each batch's corpus and windows, shuffled."""
    batches = []
    for name, passes in stage.corpora.items():
        count = len(examples[name].inputs.windows) - 1
        rounds = [rng.permutation(count) for _ in range(int(np.ceil(passes)))]
        windows = np.concatenate(rounds)[: int(np.ceil(passes * count))]
        tokens = np.diff(examples[name].inputs.windows)[windows].sum()
        size = stage.batch_tokens * len(windows) / tokens or stage.batch
        parts = min(int(np.ceil(len(windows) / size)), len(windows))
        batches += [(name, some) for some in np.array_split(windows, parts)]
    return [batches[i] for i in rng.permutation(len(batches))]


def _epoch(
    trainee: Trainee,
    optimiser: torch.optim.Optimizer,
    stage: Stage,
    done: int,
    examples: Mapping[str, Examples],
    rng: np.random.Generator,
    title: str,
) -> float:
    batches = _batches(stage, examples, rng)
    total, tokens = torch.zeros((), device=trainee.network.device), 0
    parameters = list(trainee.parameters())
    with progress(title, sum(len(windows) for _, windows in batches), "documents") as advance:
        for step, (name, windows) in enumerate(batches):
            if stage.schedule == "linear":
                share = (done + (step + 0.5) / len(batches)) / stage.epochs
                factor = min(share / _WARM_UP, (1 - share) / (1 - _WARM_UP))
                optimiser.param_groups[0]["lr"] = stage.learning_rate * factor
            batch = take(examples[name], windows)
            loss = trainee(batch, stage)
            optimiser.zero_grad()
            (loss / (stage.batch_tokens / _ABSTRACT or len(windows))).backward()
            nn.utils.clip_grad_norm_(parameters, stage.clip, foreach=True)
            optimiser.step()
            total += loss.detach()
            tokens += len(batch.inputs.word)
            advance(len(windows))
    if not total.isfinite():
        raise ChempipeError(f"{title}: the loss is not finite. Lower the stage's learning_rate.")
    return float(total) / tokens
