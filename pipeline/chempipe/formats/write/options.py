"""The output formats and profiles. Light enough for `--help` to import."""

from dataclasses import dataclass

SUFFIXES = {
    "pubtator": ".pubtator",
    "bioc-xml": ".bioc.xml",
    "bioc-json": ".bioc.json",
    "conll": ".conll",
    "parquet": ".parquet",
    "jsonl": ".jsonl",
    "sentences": ".sentences.jsonl",
}


@dataclass(frozen=True, kw_only=True)
class Profile:
    """How one downstream tool wants PubTator and BioC spelled."""

    name: str
    # The field of `entities.EntityType` that has a type's name. With none, the input's own
    # annotations keep their types and ids as they came.
    type_name: str | None = None
    types: tuple[str, ...] = ()  # the only ones that it writes; empty for all
    joiner: str  # between the ids of a composite mention
    no_id: str = "-"
    infon: str = "identifier"
    for_biorex: bool = False  # see `biorex` and `by_passage`


PROFILES = {
    profile.name: profile
    for profile in (
        Profile(name="pubtator3", joiner=";"),
        Profile(name="biorex", type_name="biorex", joiner=",", for_biorex=True),
        Profile(
            name="cdr",
            type_name="name",
            types=("Chemical", "Disease"),
            joiner="|",
            no_id="-1",
            infon="MESH",
        ),
    )
}


@dataclass(frozen=True, kw_only=True)
class Options:
    format: str = "pubtator"
    profile: str = "pubtator3"
    compress: bool = False
    min_score: float = 0.0
    keep_input_annotations: bool = False
    # Selections, each of which is empty for all.
    types: tuple[str, ...] = ()
    years: tuple[int, int] | None = None  # the first and the last
    language: tuple[str, ...] = ()
    ids: str | None = None  # the path of a file that lists them
    concept: tuple[str, ...] = ()

    @property
    def gzipped(self) -> bool:
        return self.compress and self.format != "parquet"  # which is compressed inside

    @property
    def has_profile(self) -> bool:
        """Whether the profile applies. Other formats spell types and ids as the corpus does."""
        return self.format in ("pubtator", "bioc-xml", "bioc-json")

    @property
    def by_passage(self) -> bool:
        """Whether ids are made unique, and full text is cut into one document a passage."""
        return self.has_profile and PROFILES[self.profile].for_biorex

    @property
    def text_only(self) -> bool:
        """Whether the output depends on a document's id and passages alone."""
        return self.format in ("conll", "sentences") or (
            self.format == "pubtator" and not self.keep_input_annotations
        )

    @property
    def chooses_by_mentions(self) -> bool:
        """Whether a document's mentions decide if it is exported at all."""
        return bool(self.concept) or self.format == "sentences"

    def file_name(self, shard: str) -> str:
        return shard + SUFFIXES[self.format] + (".gz" if self.gzipped else "")

    def map_name(self, shard: str) -> str:
        return f"{shard}.{self.format}-map.tsv"
