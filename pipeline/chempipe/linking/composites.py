"""The names inside a composite mention, such as `breast and ovarian cancer`."""

import re

JOINER = r",? (?:and/or|and|or) |, |/"
_LONGEST = 120  # characters


def readings(mention: str) -> list[list[str]]:
    """For each member of the mention, the names that it may stand for, the likeliest first."""
    members = [member.split() for member in re.split(JOINER, mention)]
    if len(mention) > _LONGEST or not all(members):
        return []
    first, last = members[0], members[-1]
    options = []
    for place, words in enumerate(members):
        # It may share the last member's head, or the first member's start, or both.
        tails = [last[cut:] for cut in range(1, len(last))] if place < len(members) - 1 else []
        starts = [first[:cut] for cut in range(len(first) - 1, 0, -1)] if place else []
        names = [
            [*start, *words, *tail] for start in [*starts[:3], []] for tail in [*tails[:3], []]
        ]
        options.append([" ".join(name) for name in names])
    return options
