from dataclasses import replace

import numpy as np
import pytest

from chempipe.dictionary.names import DISEASE
from chempipe.linking.linker import Linker
from tiny_dictionary import dictionary, marked, markup
from tiny_models import tagger

DICTIONARY = dictionary(("Quill Fever", "MESH:D900001", DISEASE))
LINKER = Linker(DICTIONARY)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("ZB: {C zorbol} (ZB), {D ZB}", "{C ZB}: {C zorbol} ({C ZB}), {C ZB}"),
        ("{C zorbol} (ZB) in {D ZB toxicity}", "{C zorbol} ({C ZB}) in {D ZB toxicity}"),
        ("blood pressure ({D BP}), {C BP}", "blood pressure (BP), BP"),
        ("{C zorbol} transporter ({C ZT})", "{C zorbol} transporter (ZT)"),
        ("quill fever ({D QF})", "quill fever ({D QF})"),
        ("duration of {D coma} (DOC)", "duration of {D coma} (DOC)"),
        ("drug-induced {D coma} (DIC), {C DIC}", "drug-induced {D coma} ({D DIC}), {D DIC}"),
        ("{C poly(zorbol}) and ({C 2)-quillol}", "{C poly(zorbol)} and {C (2)-quillol}"),
        ("{C poly(zorbol} ether) or {C a) b}", "poly(zorbol ether) or a) b"),
        ("{C poly(zorbol}{C ) a(b}", "poly(zorbol{C ) a(b}"),
    ],
)
def test_spans_are_repaired(before, after):
    tokens, spans = marked(before)
    assert markup(tokens, LINKER.repair(tokens, spans).spans) == [after]


def test_no_repair_reaches_into_another_document():
    tokens, spans = marked("{C zorbol} ({C ZB}) {C a(b}", ") ZB (", "{C a)b}")
    assert markup(tokens, LINKER.repair(tokens, spans).spans) == [
        "{C zorbol} ({C ZB}) a(b",
        ") ZB (",
        "a)b",
    ]


def test_an_added_short_form_scores_a_little_below_its_long_form():
    long, short = LINKER.repair(*marked("{C zorbol} (ZB)")).spans.score
    assert 0.8 * long < short < long


def test_very_short_forms_can_be_left_to_the_network():
    tokens, spans = marked("{C zorbol} (ZB), {C quillol} (QLL)")
    repaired = Linker(DICTIONARY, "chemdner").repair(tokens, spans).spans
    assert markup(tokens, repaired) == ["{C zorbol} (ZB), {C quillol} ({C QLL})"]


def test_a_low_score_is_kept_only_if_its_document_is_surer_elsewhere():
    tokens, spans = marked("{D Coma}, {D coma}, {D stupor}", "{D coma}")
    spans = replace(spans, score=np.array([0.9, 0.2, 0.2, 0.2], np.float32))
    assert markup(tokens, LINKER.repair(tokens, spans).spans) == [
        "{D Coma}, {D coma}, stupor",
        "coma",
    ]


def test_a_proteins_ends_are_chemicals_only_under_chemdners_guidelines():
    text = "{C N}- and {C C}-termini, {C NH2} terminus, {C zorbol}-terminal, "
    text += "{C N} is at a far terminal"
    tokens, spans = marked(text)
    assert markup(tokens, Linker(DICTIONARY, "chemdner").repair(tokens, spans).spans) == [text]
    assert markup(tokens, Linker(DICTIONARY, "bc5cdr").repair(tokens, spans).spans) == [
        "N- and C-termini, NH2 terminus, {C zorbol}-terminal, {C N} is at a far terminal"
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("quiet period (QP). {G QP} ends", "quiet period (QP). QP ends"),
        ("quartz protease (QP). {G QP} ends", "quartz protease (QP). {G QP} ends"),
        ("{D quill pox} (QP). The {G QP} gene", "{D quill pox} ({D QP}). The {G QP} gene"),
        ("{G quartz protease (QP)} fell", "{G quartz protease} ({G QP}) fell"),
        ("zorbin ({G p99)} fell", "zorbin ({G p99}) fell"),
    ],
)
def test_genes_and_their_short_forms(before, after):
    tokens, spans = marked(before)
    assert markup(tokens, LINKER.repair(tokens, spans).spans) == [after]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Lepus timidus eats corn", "{S Lepus timidus} eats corn"),
        ("{G ACE} inhibitors or nivolumab", "{C ACE inhibitors} or {C nivolumab}"),
        ("{D Escherichia coli infection}", "{D Escherichia coli infection}"),
        ("antioxidant activity of anticancer drugs", "antioxidant activity of anticancer drugs"),
    ],
)
def test_names_that_leave_no_doubt_are_always_mentions(before, after):
    tokens, spans = marked(before)
    block = Linker(tagger().dictionary).repair(tokens, spans, tagger().features(tokens))
    assert markup(tokens, block.spans) == [after]


def test_a_doubtful_span_takes_the_type_that_its_name_has_in_its_document():
    tokens, spans = marked("{G zorb}, {C Zorb}, {D zorb} and {G zorb}", "{C zorb}")
    spans.score[:] = 0.9, 0.6, 0.9, 0.7, 0.6
    repaired = LINKER.repair(tokens, spans).spans
    assert markup(tokens, repaired) == ["{G zorb}, {G Zorb}, {D zorb} and {G zorb}", "{C zorb}"]


def test_a_citations_number_is_no_part_of_a_disease():
    tokens, spans = marked("{D quill disease1}, {D quill disease 1} and {D SCA1}")
    repaired = LINKER.repair(tokens, spans).spans
    assert markup(tokens, repaired) == ["{D quill disease}1, {D quill disease 1} and {D SCA1}"]


def test_a_range_or_a_list_of_citations_is_no_part_of_a_disease():
    tokens, spans = marked("{D quill disease4-6}, {D frailty1,4-6} and {D quill disease 4-6}")
    repaired = LINKER.repair(tokens, spans).spans
    assert markup(tokens, repaired) == [
        "{D quill disease}4-6, {D frailty}1,4-6 and {D quill disease 4-6}"
    ]
