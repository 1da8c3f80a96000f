from chempipe.dictionary.sources.ncbi import lines


def test_a_spreadsheets_quotes_go_and_a_names_own_stay(tmp_path):
    path = tmp_path / "invented.tsv"
    path.write_text('"1"\t"zorbin, 2""-kinase"\t"a" or "b"\tzorbin 2"-kinase\n')
    assert list(lines(path, "\t", 4)) == [
        ["1", 'zorbin, 2"-kinase', '"a" or "b"', 'zorbin 2"-kinase']
    ]
