"""An invented corpus that a tiny network can learn in a second or two."""

import random

CHEMICALS = ["aspirin", "lithium carbonate", "haloperidol", "β-carotene", "morphine"]
DISEASES = ["asthma", "renal failure", "tremor", "acute hepatitis"]
FRAMES = [("Rats given ", " developed ", "."), ("We used ", " to treat ", " in mice.")]

RECIPE = """
validation = ["dev"]
checkpoint_seconds = 0
[network]
lstm_size = 12
character_size = 8
key_size = 4
mixed_size = 24
output_size = 24
[corpora]
train.files = ["train.pubtator"]
dev.files = ["dev.pubtator"]
[stages.main]
corpora = { train = 2 }
epochs = 4
batch = 4
learning_rate = 0.02
dropout = { word = 0.05, input = 0.05 }
"""


def pubtator(count, seed, types=("Chemical", "Disease")):
    rng, blocks = random.Random(seed), []
    for number in range(seed * 1000, seed * 1000 + count):
        text, rows = "A study. ", ""
        for before, between, after in rng.choices(FRAMES, k=2):
            for lead, names, type_ in (before, CHEMICALS, types[0]), (between, DISEASES, types[1]):
                text, name = text + lead, rng.choice(names)
                if type_:
                    rows += f"{number}\t{len(text)}\t{len(text) + len(name)}\t{name}\t{type_}\t-\n"
                text += name
            text += after + " "
        blocks.append(f"{number}|t|A study.\n{number}|a|{text[9:-1]}\n{rows}\n")
    return "".join(blocks)
