"""Tables and JSON lines. All rows here are invented."""

import json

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


PROSE = "Zorbamine caused a rash in two of the nine adults."


def test_a_body_follows_the_abstract(load):
    record = {"id": "1", "title": "T", "body": "One.\n\nTwo.", "abstract": "A", "text": "T A"}
    [document] = load(json.dumps(record)).documents
    assert [(p["offset"], p["section"], p["text"]) for p in document["passages"]] == [
        (0, "title", "T"),
        (2, "abstract", "A"),
        (4, "paragraph", "One."),
        (10, "paragraph", "Two."),
    ]


@pytest.mark.parametrize("name", ["content", "Abstracts", "Full text"])
def test_other_names_for_the_text(load, name):
    assert load(f"id,title,{name}\n1,T,A\n").texts == [("1", "T", "A")]


@pytest.mark.parametrize(
    "content",
    [
        f"id,title,Our notes\n1,,{PROSE}\n",
        f"id,Our notes\n1,{PROSE}\n",
        f"id,abstract,Our notes\n1,NA,{PROSE}\n",
        json.dumps({"id": 1, "Our notes": [PROSE]}),
    ],
)
def test_text_in_an_unknown_field_is_refused_until_it_is_named(load, refusal, content):
    assert "--text-field 'Our notes'" in refusal(content)
    assert load(content, text_fields=["our_notes"]).texts == [("1", "", PROSE)]


def test_titles_alone(load):
    assert load(f"id,title,x\n1,T,{PROSE}\n", text_fields=["title"]).texts == [("1", "T", "")]
    table = 'PMID,Title,Authors,Journal/Book,By\n1,T,"de la Tour A.",Annals of odd skin.,Roe B.\n'
    assert load(table).texts == [("1", "T", "")]


def test_unread_text_beside_an_abstract_is_named(load, capsys):
    assert load(f"id,abstract,outcome\n1,A,{PROSE}\n").texts == [("1", "", "A")]
    assert '"outcome" is not read' in capsys.readouterr().err


def test_rs_missing_values_and_round_numbers(load):
    rows = ['NA,"10.9/x"', "2.5e+07,NA", "1e+05,NA", "2.1234567E7,NA", "12e45,NA", "2.12346e+07,NA"]
    result = load("pmid,doi,title,abstract\n" + "".join(f'{row},"T",NA\n' for row in rows))
    ids = ["10.9/x", "25000000", "100000", "21234567", "12e45"]
    assert result.texts == [(id_, "T", "") for id_ in ids]
    assert [result.documents[0]["pmid"], result.documents[1]["doi"]] == [None, None]
    assert "rounded its pmid" in result.rejected[0]


@pytest.mark.parametrize(
    "rows",
    [
        [("1", '"Open', "A"), ("2", "Plain", "B"), ("3", 'A 2"', "C")],
        [("1", "T", '"Open'), ("2", "Plain", 'A 2"')],
        [("1", '"Open', "A"), ("2", "Never closed", "B")],
        [("1", '"Open', 'A 2"')],
    ],
)
def test_a_stray_quote_joins_no_rows_or_cells(load, rows):
    assert load("id\ttitle\tabstract\n" + "".join("\t".join(r) + "\n" for r in rows)).texts == rows


def test_a_quoted_tsv_cell_may_have_lines_and_tabs(load):
    cell = "One\n\tTwo\nThree"
    assert load(f'id\ttitle\ttext\n1\tT\t"{cell}"\n').texts == [("1", "T", cell)]


@pytest.mark.parametrize(
    ("given", "read"),
    [
        ("CO<sub>2</sub> and <I>S</I>-ketamine", "CO2 and S-ketamine"),
        ("Paget&#x27;s, M&eacute;ni&#232;re, &alpha;-x", "Paget's, Ménière, α-x"),
        ("&lt;i&gt;E. coli&lt;/i&gt;", "E. coli"),
        ('<jats:p id="a">Mg<jats:sup>2+</jats:sup></jats:p><jats:p>Zn</jats:p>', "Mg2+ Zn"),
        ("<h4>Aim</h4>One.<h4>Result:</h4>Two<br>lines", "Aim: One. Result: Two lines"),
        ("<i>P</i><0.05, a<b and c>d, <LOD>", "P<0.05, a<b and c>d, <LOD>"),
        ("R&D;  x&notes; <b> &copy", "R&D;  x&notes; <b> &copy"),
    ],
)
def test_markup_is_flattened_and_other_signs_are_kept(load, given, read):
    assert load(json.dumps({"id": 1, "title": given, "text": given})).texts == [("1", read, read)]


def test_languages_are_spelled_as_in_pubmed(load):
    given = ["en", "English", "de", "DEU", "pt-BR", "French; English", "chi", "Elvish", "NA"]
    table = "id,title,language\n" + "".join(f"1,T,{language}\n" for language in given)
    read = [document["language"] for document in load(table).documents]
    assert read == ["eng", "eng", "ger", "ger", "por", "fre", "chi", "Elvish", None]


def test_json_of_another_shape_gets_advice_that_fits(refusal):
    reply = {"hitCount": 1, "resultList": {"result": [{"id": "1", "title": "T"}]}}
    assert "jq -c '.resultList.result[]'" in refusal(json.dumps(reply))
    assert "CORD-19" in refusal(json.dumps({"paper_id": "a", "body_text": [{"text": "A"}]}))
