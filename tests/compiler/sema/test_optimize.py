"""What `optimize` names is honoured, harmless or refused. See `programs/attributes.c` too."""

import pytest

from tests.compiler.sema.support import analysed, unit_of


@pytest.mark.parametrize("option", ["trapv", "-fshort-enums", "O2,pack-struct=2"])
def test_an_option_that_changes_the_meaning_is_refused(option):
    by_attribute = f'__attribute__((optimize("{option}"))) void f(void) {{}}'
    for source in by_attribute, f'#pragma GCC optimize("{option}")\nvoid f(void) {{}}':
        unit, messages = analysed(source)
        assert unit is None
        assert [each.cause.endswith("is not supported") for each in messages] == [True]


def test_an_option_holds_for_its_function_alone():
    source = '__attribute__((optimize("wrapv", "unroll-loops"))) void f(void) {} void g(void) {}'
    functions = unit_of(source).functions
    assert [each.options.signed_overflow_wraps for each in functions] == [True, False]
