from chempipe.dictionary.bundled.learned import annotated_entries, predicted_entries
from chempipe.dictionary.entries import Entry
from chempipe.dictionary.names import CHEMICAL, Rank

CURRENT = {"C900001": "D900001", "D900001": "D900001", "D900002": "D900002"}
MESH = [Entry("Newol", "MESH:D900001", CHEMICAL, Rank.HEADING)]


def test_names_take_their_commonest_current_id(tmp_path):
    labels = [
        *[("zorby", "C900001"), ("zorby", "D900001"), ("zorby", "D900002"), ("once", "D900001")],
        *[("gone", "C900009"), ("unknown", "-1"), ("newol", "-1")],
    ]
    path = tmp_path / "invented.pubtator"
    path.write_text(
        "".join(
            f"{n}|t|{text}\n{n}|a|\n{n}\t0\t{len(text)}\t{text}\tChemical\t{id_}\n\n"
            for n, (text, id_) in enumerate(labels)
        )
    )
    assert list(annotated_entries([path], CURRENT, MESH, Rank.ANNOTATED)) == [
        Entry("zorby", "MESH:D900001", CHEMICAL, Rank.ANNOTATED),
        Entry("once", "MESH:D900001", CHEMICAL, Rank.SELDOM),
        Entry("unknown", "", CHEMICAL, Rank.SELDOM),
    ]
    predicted = {entry.name: entry.rank for entry in predicted_entries([path], CURRENT, MESH)}
    assert predicted == {"zorby": Rank.PREDICTED, "once": Rank.LOOSE}
