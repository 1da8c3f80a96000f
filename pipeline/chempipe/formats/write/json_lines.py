"""JSON lines, built a column at a time: a document a line, or a sentence a line."""

import pyarrow as pa
import pyarrow.compute as pc

from chempipe.formats.write.strings import JSON_ESCAPES, concat, gather, rounded, translate, unnest


def json_lines(rows: pa.RecordBatch) -> pa.StringArray:
    """An object for each row, with its columns as fields."""
    return concat(_to_json(rows.to_struct_array()), "\n")


def _to_json(values: pa.Array) -> pa.StringArray:
    kind = values.type
    if pa.types.is_struct(kind):
        parts: list[pa.Array | str] = []
        for field, column in zip(kind, values.flatten(), strict=True):
            parts += [f'{"," if parts else "{"}"{field.name}":', _to_json(column)]
        spelled = concat(*parts, "}")
    elif pa.types.is_map(kind):
        owners, items = unnest(values)
        keys, entries = map(_to_json, items.flatten())
        spelled = concat("{", gather(concat(keys, ":", entries), owners, len(values), ","), "}")
    elif pa.types.is_list(kind):
        owners, items = unnest(values)
        spelled = concat("[", gather(_to_json(items), owners, len(values), ","), "]")
    elif pa.types.is_string(kind):
        spelled = concat('"', translate(values, JSON_ESCAPES), '"')
    else:
        spelled = rounded(values) if pa.types.is_floating(kind) else concat(values)
    return pc.if_else(values.is_valid(), spelled, "null") if values.null_count else spelled
