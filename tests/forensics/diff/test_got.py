"""Position-independent MIPS and PowerPC code, which reaches everything through the GOT."""

import pytest

from tests.forensics.diff.test_arm import assert_only_edits_are_reported

BUILDS = [
    "mips-linux-gnu-gcc -O2 -fPIC -shared",
    "mips-linux-gnu-gcc -O0 -fPIE -pie",
    "mips-linux-gnu-gcc -O2 -mabi=64 -march=mips64r2 -fPIC -shared",
    "clang --target=mipsel-linux-gnu -O2 -fPIC -shared -fuse-ld=lld",
    "powerpc-linux-gnu-gcc -O2 -fPIC -shared",
    "powerpc-linux-gnu-gcc -O2 -fpic -shared",
    "clang --target=powerpc-linux-gnu -O2 -fPIC -shared",
]


@pytest.mark.parametrize("command", BUILDS)
def test_only_the_edited_functions_are_reported(tmp_path, command):
    assert_only_edits_are_reported(tmp_path, command)
