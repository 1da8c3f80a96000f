import json

import numpy as np
import pytest
from click.testing import CliRunner

from chempipe.cli import main
from chempipe.evaluation.scoring import reliability
from chempipe.network.predictor import calibrated

TEXT = "1|t|Haloperidol and aspirin caused catalepsy.\n1|a|Haloperidol was stopped.\n"
GOLD = [
    "0\t11\tHaloperidol\tChemical\tD006220",
    "16\t23\taspirin\tChemical\tC000001",
    "31\t40\tcatalepsy\tDisease\tD002375",
    "42\t53\tHaloperidol\tChemical\t-1",
]


def evaluate(folder, *options, predicted=None, status=0):
    for name, rows in ("gold.txt", GOLD), ("found.txt", predicted or []):
        (folder / name).write_text(TEXT + "".join(f"1\t{row}\n" for row in rows) + "\n")
    options += ("--predictions", folder / "found.txt") if predicted else ()
    result = CliRunner().invoke(main, ["evaluate", *map(str, [folder / "gold.txt", *options])])
    assert result.exit_code == status, result.output
    return result


def counts(result, measure):
    figures = json.loads(result.stdout)[measure]
    return {type_: (s["gold"], s["predicted"], s["correct"]) for type_, s in figures.items()}


def test_predictions_are_scored_by_span_and_by_concept(tmp_path):
    predicted = [
        "0\t11\tHaloperidol\tChemicalEntity\tMESH:D006220",
        "16\t23\taspirin\tChemical\tMESH:D001241",
        "24\t40\tcaused catalepsy\tDisease\tMESH:D002375,MESH:D000001",
    ]
    (tmp_path / "retired.tsv").write_text('old\tnew\n"C000001"\t MESH:D001241 \nD002375\t\n')
    options = "--json", "--retired-ids", tmp_path / "retired.tsv"
    result = evaluate(tmp_path, *options, predicted=predicted)
    assert counts(result, "spans") == {
        "Chemical": (3, 2, 2),
        "Disease": (1, 1, 0),
        "all": (4, 3, 2),
    }
    assert counts(result, "concepts") == {"Chemical": (2, 2, 2), "Disease": (1, 2, 1)}
    table = evaluate(tmp_path, predicted=predicted).stdout
    assert table.splitlines()[1].split() == ["Chemical", "3", "100.00", "66.67", "80.00"]


def test_a_model_is_scored_and_its_linking_on_gold_spans(tmp_path):
    result = evaluate(tmp_path, "--json")
    assert counts(result, "spans")["all"] == (4, 4, 4)
    assert counts(result, "linking") == {"Chemical": (2, 2, 1), "Disease": (1, 1, 1)}


def test_a_type_that_the_gold_lacks_is_an_error(tmp_path):
    result = evaluate(tmp_path, "--type", "Chemical", "--type", "Gene", predicted=GOLD, status=1)
    assert "only Chemical, Disease. Give a file with Gene labels" in result.stderr


def test_predictions_with_no_documents_are_an_error(tmp_path):
    (tmp_path / "none.xml").write_text("<PubmedArticleSet></PubmedArticleSet>")
    result = evaluate(tmp_path, "--predictions", tmp_path / "none.xml", status=1)
    assert "none of its documents" in result.stderr


def test_reliability_bands_and_platt_scaling():
    bands = reliability(np.array([0.2, 0.4, 0.995]), np.array([False, True, True]))
    assert bands == [(2, pytest.approx(0.3), 0.5), (1, 0.995, 1.0)]
    assert calibrated(np.array([0.5, 0.9]), 0.5, 0.0) == pytest.approx([0.5, 0.75])
