"""The output formats and profiles. Light enough for `--help` to import."""

from collections.abc import Mapping
from dataclasses import dataclass, field

SUFFIXES = {
    "pubtator": ".pubtator",
    "bioc-xml": ".bioc.xml",
    "bioc-json": ".bioc.json",
    "conll": ".conll",
    "parquet": ".parquet",
}


@dataclass(frozen=True, kw_only=True)
class Profile:
    """How one downstream tool wants PubTator and BioC spelled."""

    types: Mapping[str, str] = field(default_factory=dict)
    mesh_prefix: bool
    joiner: str  # between the ids of a composite mention
    no_id: str = "-"
    infon: str = "identifier"
    bars: bool = True  # whether text may hold `|`
    by_passage: bool = False  # full text is cut into one document a passage, and ids are unique


_VARIANTS = ("Variant", "Mutation", "DNAMutation", "ProteinMutation", "SNP")

PROFILES = {
    "pubtator3": Profile(mesh_prefix=True, joiner=";"),
    "biorex": Profile(
        types={
            "Chemical": "ChemicalEntity",
            "Disease": "DiseaseOrPhenotypicFeature",
            "Gene": "GeneOrGeneProduct",
            "Species": "OrganismTaxon",
            **dict.fromkeys(_VARIANTS, "SequenceVariant"),
        },
        mesh_prefix=False,
        joiner=",",
        bars=False,
        by_passage=True,
    ),
    "cdr": Profile(mesh_prefix=False, joiner="|", no_id="-1", infon="MESH"),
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
    def by_passage(self) -> bool:
        return PROFILES[self.profile].by_passage and self.format not in ("conll", "parquet")

    @property
    def text_only(self) -> bool:
        """Whether the output depends on a document's id and passages alone."""
        return self.format == "conll" or (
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
