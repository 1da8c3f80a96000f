"""What an export must write for each shard, and the fingerprint that says when it need not."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from chempipe.corpus.files import digest_of
from chempipe.corpus.ledger import Ledger
from chempipe.corpus.live import Fates
from chempipe.corpus.parquet import find_fault
from chempipe.corpus.records import Mask, Method, Shard, pack
from chempipe.corpus.unique_ids import count_earlier_uses
from chempipe.export.deltas import Changes
from chempipe.formats.write.options import Options
from chempipe.stages.shard_task import Annotation, Request, ShardJob


class Plan:
    def __init__(
        self,
        ledger: Ledger,
        fates: Fates,
        formats: Sequence[Options],
        since: int | None,
        staging: Path = Path(),
    ) -> None:
        self._ledger, self._formats, self._since, self._staging = ledger, formats, since, staging
        self._release = version("chempipe")
        self.live = {shard.key: (shard, live) for shard, live in fates.shards()}
        self.changes = None if since is None else Changes(ledger, fates, since)
        columns = {_hash_column(options) for options in formats}
        self._changed = {c: self.changes.rows(c) if self.changes else {} for c in columns}
        unique = any(options.by_passage for options in formats)
        self._uses = count_earlier_uses(ledger, fates) if unique else {}

    def requests(self, shard: Shard, annotating: bool = False) -> list[Request]:
        requests = [
            Request(
                options=options,
                staging=self._staging,
                live=self.live[shard.key][1],
                since=self._since,
                changed=self._changed[_hash_column(options)].get(shard.key),
                earlier_uses=self._uses.get(shard.key) if options.by_passage else None,
            )
            for options in self._formats
        ]
        record = self._ledger.mentions(shard)
        if self._since is None or annotating or (record and record.run > self._since):
            return requests
        return [r for r in requests if r.changed is not None and r.changed.any()]

    def fingerprint(self, shard: Shard, request: Request) -> str:
        record = self._ledger.mentions(shard)
        return digest_of(
            self._release,
            request.options,
            shard.file.sha256,
            record and (record.file.sha256, record.annotator),
            pack(request.live),
            request.since,
            None if request.changed is None else pack(request.changed),
            None if request.earlier_uses is None else request.earlier_uses.tobytes(),
        )

    def unannotated(self) -> dict[str, Mask]:
        """The live rows that have no mentions yet, for the shards that have any."""
        rows = {key: live & ~self._ledger.annotated(s) for key, (s, live) in self.live.items()}
        return {key: mask for key, mask in rows.items() if mask.any()}

    def job(
        self,
        shard: Shard,
        method: Method,
        requests: list[Request],
        annotation: Annotation | None = None,
    ) -> ShardJob:
        ledger = self._ledger
        mentions, tags = ledger.mentions(shard, method.annotator), ledger.tags(shard, method.tagger)
        return ShardJob(
            root=ledger.root,
            shard=shard,
            method=method,
            mentions=mentions.file if mentions else None,
            tags=None if not tags or find_fault(ledger.root, tags) else tags,
            annotation=annotation,
            requests=requests,
        )


def _hash_column(options: Options) -> str:
    return "text_hash" if options.text_only else "record_hash"
