"""The feature labels of every model of format version 1, which did not record them."""

_POS = """
NN MD VB VBD VBG VBN VBP VBZ WDT NNS NNP NNPS JJ JJR JJS RB RBR RBS IN TO DT PDT CC CD PRP
PRP$ WP WP$ WRB EX FW LS POS RP SYM HYPH AFX . , : ( ) `` ''
"""
_CHUNK = """
O B-NP I-NP B-VP I-VP B-PP I-PP B-ADVP I-ADVP B-ADJP I-ADJP B-SBAR I-SBAR B-PRT I-PRT
B-CONJP I-CONJP B-LST I-LST
"""
_DICTIONARY = "O B-Chemical I-Chemical B-Disease I-Disease B-Protein I-Protein"

LABELS = {
    "pos": (*_POS.split(), "?"),
    "chunk": (*_CHUNK.split(), "?"),
    "dictionary": (*_DICTIONARY.split(), "?"),
    "space": ("joined", "spaced"),
}
