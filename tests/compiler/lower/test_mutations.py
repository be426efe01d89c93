"""A sample of `mutations.py`."""

from tests.compiler.lower.mutations import try_mutation


def test_damaged_programs_get_errors_or_valid_ir():
    assert {try_mutation(seed) for seed in range(100)} == {False, True}
