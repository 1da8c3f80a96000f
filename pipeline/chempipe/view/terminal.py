"""Highlighted mentions in the terminal."""

from collections.abc import Iterator, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from chempipe.progress import printable
from chempipe.view.documents import Shown, colours, pieces

# Both the ink and the ground are set, so that they read on a light terminal and on a dark one.
_STYLES = [f"color(16) on color({number})" for number in (153, 223, 157, 229, 183, 218, 159, 252)]
_WIDEST = 120


def highlighted(documents: Sequence[Shown]) -> Iterator[str]:
    """Each document, laid out for standard output."""
    console = Console()
    console.width = min(console.width, _WIDEST)
    numbers = colours(mark.type for document in documents for mark in document.marks)
    styles = {type_: _STYLES[number] for type_, number in numbers.items()}
    for document in documents:
        with console.capture() as captured:
            _print(document, styles, console)
        yield captured.get()


def _print(document: Shown, styles: dict[str, str], console: Console) -> None:
    """Where there is no colour, a mention is put in square brackets."""
    coloured = console.color_system is not None and not console.no_color
    source = _cell(f"  {document.source}".rstrip(), "dim")
    console.print(_cell(document.id, "bold") + source, soft_wrap=True)
    for paragraph in document.paragraphs:
        line = Text(style="bold" if paragraph.is_heading else "")
        for text, mark in pieces(paragraph.text, paragraph.offset, paragraph.marks):
            shown = printable(f"[{text}]" if mark and not coloured else text)
            line.append(shown, styles[mark.type] if mark else None)
        if line:
            console.print(line, soft_wrap=not console.is_terminal)
            console.print()
    if document.marks:
        console.print(_table(document, styles))
        console.print()


def _table(document: Shown, styles: dict[str, str]) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    for title in "Type", "Mention", "Id", "Name", "Linked by":
        table.add_column(title, overflow="fold")
    for title in "Count", "Best score":
        table.add_column(title, justify="right")
    for marks in document.entities():
        first = marks[0]
        table.add_row(
            _cell(first.type, styles[first.type]),
            _cell(first.text),
            _cell(" ".join(first.concepts) or "-"),
            _cell(first.name),
            _cell(first.linked_by or ""),
            str(len(marks)),
            f"{max(mark.score for mark in marks):.2f}",
        )
    return table


def _cell(text: str, style: str = "") -> Text:
    """rich finds no markup in a `Text`."""
    return Text.assemble((printable(text).replace("\n", r"\n"), style))
