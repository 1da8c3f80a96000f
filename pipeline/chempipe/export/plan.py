"""What an export must write for each shard, and the fingerprint that says when it need not."""

import zlib
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from chempipe.corpus.files import digest_of
from chempipe.corpus.ledger import Ledger
from chempipe.corpus.live import Fates, by_shard
from chempipe.corpus.records import Shard, pack
from chempipe.corpus.unique_ids import count_earlier_uses
from chempipe.export.deltas import Delta
from chempipe.export.selection import Selection
from chempipe.export.shard_files import Request
from chempipe.formats.write.strings import content


class Plan:
    """A delta's plan depends on the mentions, so make that one once they are all there."""

    def __init__(
        self,
        ledger: Ledger,
        fates: Fates,
        selections: Sequence[Selection],
        since: int | None,
        staging: Path,
    ) -> None:
        self._ledger, self._release = ledger, version("chempipe")
        for selection in selections:
            selection.find_ids([*fates.inputs, *ledger.inputs(since or 0)])
        self.delta = None if since is None else Delta(ledger, fates, since, selections)
        unique = any(selection.options.by_passage for selection in selections)
        uses = count_earlier_uses(ledger, fates) if unique else {}
        self._requests: dict[str, list[Request]] = {}
        for selection in selections:
            options = selection.options
            changed = self.delta.rows[options.format] if self.delta else None
            for input_ in fates.inputs:
                if changed is not None and not any(s.key in changed for s in input_.shards):
                    continue
                for shard, rows in by_shard(input_, fates.live(input_) & selection.choose(input_)):
                    request = Request(
                        options=options,
                        staging=staging,
                        rows=rows if changed is None else rows & changed.get(shard.key, False),
                        concepts=selection.concepts,
                        earlier_uses=uses.get(shard.key) if options.by_passage else None,
                    )
                    if request.rows.any():
                        self._requests.setdefault(shard.key, []).append(request)

    def requests(self, shard: Shard) -> list[Request]:
        return self._requests.get(shard.key, [])

    def fingerprint(self, shard: Shard, request: Request) -> str:
        """Of all that a file is made from."""
        record = self._ledger.mentions(shard)
        return digest_of(
            self._release,
            request.options,
            shard.file.sha256,
            record and (record.file.sha256, record.annotator),
            pack(request.rows),
            None if request.concepts is None else zlib.crc32(content(request.concepts)),
            None if request.earlier_uses is None else request.earlier_uses.tobytes(),
        )
