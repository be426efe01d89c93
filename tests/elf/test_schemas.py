import inspect

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from binutils.elf import schemas
from binutils.elf.layout import layout_for

SCHEMAS = [
    f
    for _, f in inspect.getmembers(schemas, inspect.isfunction)
    if f.__module__ == schemas.__name__
]
LAYOUTS = [layout_for(bits, big) for bits in (32, 64) for big in (False, True)]
# From the System V ABI, for ELF32 and ELF64.
SIZES = {
    schemas.file_header: (52, 64),
    schemas.section_header: (40, 64),
    schemas.program_header: (32, 56),
    schemas.symbol: (16, 24),
    schemas.rel: (8, 16),
    schemas.rela: (12, 24),
    schemas.dynamic_entry: (8, 16),
    schemas.compression_header: (12, 24),
    schemas.version_definition: (20, 20),
    schemas.version_need: (16, 16),
}


@pytest.mark.parametrize("schema", SIZES)
def test_records_have_the_specified_sizes(schema):
    assert tuple(layout_for(bits, False).record(schema).size for bits in (32, 64)) == SIZES[schema]


@settings(max_examples=300)
@given(st.sampled_from(SCHEMAS), st.sampled_from(LAYOUTS), st.data())
def test_the_fast_reader_agrees_with_construct_and_round_trips(schema, layout, data):
    record = layout.record(schema)
    raw = data.draw(st.binary(min_size=record.size, max_size=record.size))
    parsed = record.schema.parse(raw)
    assert record.unpack(raw) == {field: parsed[field] for field in record.fields}
    assert record.build(**record.unpack(raw)) == raw


@given(
    st.sampled_from([schemas.symbol, schemas.rela, schemas.program_header, schemas.half]),
    st.sampled_from(LAYOUTS),
    st.binary(max_size=200),
)
def test_a_column_is_that_field_of_every_whole_row(schema, layout, raw):
    record = layout.record(schema)
    for position, field in enumerate(record.fields):
        assert record.column(raw, field) == [row[position] for row in record.rows(raw)]
