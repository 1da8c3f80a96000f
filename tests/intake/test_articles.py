"""PMC's articles: their layout, their keys, their ids and their licences."""

import json

import pytest

from chempipe import Corpus
from workbench import archive, article, citation, medline, titles, write


def bioc(id_, sections, **infons):
    passages = [
        {"offset": 20 * n, "text": "BioC", "infons": {"type": section} | infons}
        for n, section in enumerate(sections)
    ]
    return json.dumps({"id": id_, "passages": passages})


@pytest.mark.parametrize("packed", [False, True])
def test_in_pmcs_layout_only_the_highest_versions_xml_counts(bench, packed):
    files = {}
    for version in 10, 2:
        stem = f"PMC7.{version}/PMC7.{version}"
        unversioned = article(7, f"Version {version}").replace("pmcid-ver", "other")
        files |= {f"{stem}.xml": unversioned, f"{stem}.txt": "Text", f"{stem}.json": "{}"}
        files |= {f"PMC7.{version}/{name}": "x" for name in ("figure.jpg", "data.zip", "data.xml")}
    for name, content in files.items():
        write(f"bucket/{name}", content)
    summary = bench.json("annotate", archive("bucket.tar", files) if packed else "bucket")
    assert titles() == [("PMC7", "Version 10")] and summary["ingested"]["passed_over"] == 10


def test_an_articles_package_gives_its_nxml(bench):
    files = {"PMC7/paper.nxml": article(7, "Paper"), "PMC7/table.csv": "a,b", "PMC7/more.zip": "x"}
    bench.run("annotate", archive("PMC7.tar.gz", files))
    assert titles() == [("PMC7", "Paper")]


def test_a_later_full_text_replaces_the_earlier_but_no_citation(bench):
    first = write("first.xml", article(7, "First", pmid=70))
    cited = medline(1, citation(7, "Unrelated"), citation(70, "Citation"))
    abstract = write("abstract.json", bioc("70", ["title", "abstract"], pmcid="PMC7"))
    bench.run("annotate", first, cited, abstract)
    others = [("7", "Unrelated"), ("70", "BioC"), ("70", "Citation")]
    assert titles() == [*others, ("70", "First")]

    later = write("later.json", bioc("7", ["front", "paragraph"], **{"article-id_pmc": "7"}))
    bench.run("annotate", later)
    assert titles() == [*others, ("PMC7", "BioC")] and bench.json("status")["superseded"] == 1
    bench.run("remove", later)
    bench.run("annotate", "--profile", "biorex")
    assert titles()[1:] == [("70", "Citation"), ("70~2", "First"), ("70~3", "BioC")]


XLINK = 'xmlns:xlink="http://www.w3.org/1999/xlink" xlink:href'
BY = "https://creativecommons.org/licenses/by/4.0/"


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        (f'<license {XLINK}="{BY}"><license-p>Free.</license-p></license>', BY),
        (f'<license><ali:license_ref xmlns:ali="ali">{BY}</ali:license_ref></license>', BY),
        (
            f'<license><license-p>See <ext-link {XLINK}="{BY}">it</ext-link></license-p></license>',
            BY,
        ),
        ("<license><license-p>For mining\n only.</license-p></license>", "For mining only."),
        ('<license license-type="open-access"/>', "open-access"),
        ("", None),
    ],
)
def test_the_licence_is_kept(bench, given, stored):
    content = article(7, "Text").replace(
        "</article-meta>", f"<permissions>{given}</permissions></article-meta>"
    )
    bench.run(
        "ingest", write("a.xml", content), write("b.json", bioc("PMC8", ["front"], license="CC0"))
    )
    assert Corpus().documents("license").to_arrow()["license"].to_pylist() == [stored, "CC0"]
