"""Tables and JSON lines. All rows here are invented."""

import pytest

TEXTS = [("1", '"Statin" myopathy, again', "β; b."), ("2", "Second", "")]
CSV = 'id,title,abstract\n1,"""Statin"" myopathy, again",β; b.\n2,Second,\n'
GOOD = '{"id": 2, "title": "Second"}\n'


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        CSV + ",,\n\n",
        CSV.replace("2,Second,", "\ufeffid,title,abstract\n2,Second"),
        "My search,,\n,,\n" + CSV,
        'sep=;\nPMID; Title ;Abstract;N\n1.0;"""Statin"" myopathy, again";"β; b.";x\n2;Second;;\n',
        'id\ttitle\tabstract\n1\t"""Statin"" myopathy, again"\tβ; b.\n2\tSecond\t\n',
        'abstract\tid\ttitle\nβ; b.\t1\t"Statin" myopathy, again\n\t2\tSecond\n',
        '{"ID": "1", "title": "\\"Statin\\" myopathy, again", "text": "β; b.", "n": [1]}\n\n'
        '{"id": 2, "title": "Second", "abstract": NaN}',
        '[{"pmid": 1, "title": "\\"Statin\\" myopathy, again", "abstract": "\\u03b2; b."},\n'
        '{"id": 2, "title": "Second", "abstract": null}]',
    ],
    ids=range(9),
)
def test_the_same_citations(load, content):
    result = load(content)
    assert (result.texts, result.rejected) == (TEXTS, [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,title\n1,One, two\n2,Second\n", "line 2: it has 3 cells for 2 columns"),
        ("id,title\n,One\n2,Second\n", 'line 2: it has no "id"'),
        ("id,title\n1.2E+07,One\n2,Second\n", "rounded its id"),
        ('{"id": 1, "title": "One\n' + GOOD, "line 1: malformed JSON"),
        (GOOD + "rubbish\n", "line 2: malformed JSON"),
        (GOOD + "[" * 100_000 + "\n", "Nested too deeply"),
        (GOOD + "3\n", "not a JSON object"),
        (GOOD + '{"id": 1, "title": ["One"]}\n', '"title" is not a string'),
        (GOOD + '{"id": 1, "words": "One"}\n', 'no "title"'),
    ],
    ids=range(9),
)
def test_a_bad_row_is_set_aside(load, content, cause):
    result = load(content)
    assert result.texts == TEXTS[1:]
    assert len(result.rejected) == 1 and cause in result.rejected[0]


def test_bad_files(refusal):
    assert "line 4: a quoted cell" in refusal(CSV + '3,"Cut sh')
    assert 'two "title" columns' in refusal("id,title,Title\n1,a,b\n")
    assert "no documents" in refusal("id,title,abstract\n")
    assert "line 2: truncated" in refusal(GOOD + GOOD[:15])
    assert 'no "id"' in refusal('{"error": "Too many requests"}')


def test_half_surrogates_and_nuls_keep_their_places(load):
    line = r'{"id": "\udc00", "title": "a\ud800b\u0000c\ud835\udec2\\ud800"}'
    for content in line, line + "\n":
        assert load(content).texts == [("\ufffd", "a\ufffdb\0c\U0001d6c2\\ud800", "")]


def test_a_scripts_tsv_may_have_its_first_quote_anywhere(load):
    rows = "".join(f"{n}\t{'word ' * 1000}\n" for n in range(250))
    assert load(f'id\ttitle\n{rows}x\t"Statin" myopathy\n').texts[-1][1] == '"Statin" myopathy'


def test_a_field_is_not_hidden_by_another_spelling_of_its_name(load):
    line = '{"id": "7", "_id": {"$oid": "a"}, "title": "T", "abstract": "A", "AbstractText": null}'
    assert load(line).texts == [("7", "T", "A")]
