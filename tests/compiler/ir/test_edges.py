"""Finding one of a block's many edges."""

from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.edges import add_predecessor, brought, keep_predecessors, remove_predecessor
from compiler.ir.model import Block, Value
from compiler.ir.types import I32, VOID


def test_places_are_learnt_at_once_and_follow_changes():
    join, sources = Block(), [Block() for _ in range(100)]
    join.values = [Value(ops.PHI, I32, []), Value(ops.RETURN, VOID, [])]
    for number, source in enumerate(sources):
        add_predecessor(join, source, [constant(I32, number)])
    assert brought(sources[98], join)[0].number == 98
    assert len(join.predecessor_places) == 100
    remove_predecessor(join, sources[0])
    assert brought(sources[99], join)[0].number == 99
    keep_predecessors(join, list(range(98, -1, -1)))
    assert [brought(each, join)[0].number for each in sources[1:]] == list(range(1, 100))
