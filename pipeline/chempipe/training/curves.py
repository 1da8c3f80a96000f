"""The learning-curve picture."""

from itertools import groupby
from pathlib import Path

from chempipe.progress import say
from chempipe.training.checkpoint import Epoch


def draw_curves(history: list[Epoch], path: Path) -> None:
    try:
        from matplotlib.figure import Figure
    except ImportError:
        say("No learning-curve picture: that needs matplotlib, from the `train` extra.")
        return
    figure = Figure(figsize=(10, 4), layout="constrained")
    losses, scores = figure.subplots(1, 2)
    numbered = list(enumerate(history, 1))
    for stage, group in groupby(numbered, lambda pair: pair[1].stage):
        losses.plot(*zip(*((n, e.loss) for n, e in group), strict=True), ".-", label=stage)
    for key in history[-1].f1:
        scores.plot(*zip(*((n, e.f1[key]) for n, e in numbered), strict=True), ".-", label=key)
    losses.set(xlabel="epoch", ylabel="training loss a token", yscale="log")
    scores.set(xlabel="epoch", ylabel="validation F1", visible=bool(history[-1].f1))
    for axes in losses, scores:
        axes.xaxis.get_major_locator().set_params(integer=True)
        for label in axes.legend().get_texts() if axes.lines else ():
            label.set_parse_math(False)
    figure.savefig(path, dpi=110)
