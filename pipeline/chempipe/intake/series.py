"""The NLM files that one run is given: one of each name, of one year, and none refused unsaid."""

from collections.abc import Callable
from pathlib import Path

from chempipe.corpus.ledger import Run
from chempipe.corpus.members import File
from chempipe.corpus.nlm import year_of
from chempipe.errors import InputError, UsageError
from chempipe.formats.read import open_bytes
from chempipe.locations import is_url
from chempipe.progress import say


class Series:
    """Checks each NLM file that a run meets against the others, and against the corpus."""

    def __init__(self, run: Run, fail: Callable[[str], None], mix_years: bool) -> None:
        self._run, self._fail, self._mix_years = run, fail, mix_years
        self._years = {year_of(name): name for name in self._held()}
        self._given: dict[str, File] = {}

    def accepts(self, file: File) -> bool:
        """Whether to go on with a file. Of two that have one NLM name, the first is read."""
        if not (name := file.nlm):
            return True
        if first := self._given.get(name):
            if first.path != file.path:
                self._pass_over(file, first)
            return False
        years = self._years
        if years and year_of(name) not in years and not self._mix_years:
            raise UsageError(
                f"{file.path} and {years[max(years)]} belong to different baseline years. NLM "
                "drops records between years without a delete, so those would stay live. "
                "Start a new --corpus for each year, or give --mix-years."
            )
        years[year_of(name)], self._given[name] = name, file
        return True

    def record_refused(self) -> None:
        """Record the files that were given and could not be read, so they count as missing."""
        contents = self._run.contents
        known = {*self._held(), *contents.refused}
        refused = {name: file.path for name, file in self._given.items() if name not in known}
        if refused and contents.run:
            self._run.record(refused=refused)

    def _held(self) -> list[str]:
        return [input_.source.nlm for input_ in self._run.inputs() if input_.source.nlm]

    def _pass_over(self, file: File, first: File) -> None:
        local = not any(one.archive or is_url(one.path) for one in (file, first))
        try:
            same = not local or _beginning(file) == _beginning(first)
        except InputError:
            same = False
        if same:
            say(f"{file.path}: passed over, since {first.path} is the same NLM file.")
        else:
            self._fail(
                f"{file.path}: not read. It is named as the same NLM file as {first.path}, but "
                "their content differs. Remove the wrong one, or rename it."
            )


def _beginning(file: File) -> bytes:
    with open_bytes(Path(file.path)) as stream:
        return stream.read(1 << 20)
