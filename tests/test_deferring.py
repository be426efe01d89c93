"""A deferred import happens when it is needed, and nobody else sees the stand-in."""

import subprocess
import sys

from binutils.deferring import import_without


def test_the_module_is_imported_on_first_use(tmp_path, monkeypatch):
    (tmp_path / "eager_user.py").write_text("import costly_helper\n")
    (tmp_path / "costly_helper.py").write_text("answer = 42\n")
    monkeypatch.syspath_prepend(tmp_path)
    import_without("eager_user", ("costly_helper",))
    assert "costly_helper" not in sys.modules
    assert sys.modules.pop("eager_user").costly_helper.answer == 42
    assert sys.modules.pop("costly_helper").__file__.endswith("costly_helper.py")


def test_a_known_name_needs_no_import(tmp_path, monkeypatch):
    (tmp_path / "asking_user.py").write_text("from absent_helper import answer\n")
    monkeypatch.syspath_prepend(tmp_path)
    import_without("asking_user", ("absent_helper",), answer=42)
    assert sys.modules.pop("asking_user").answer == 42
    assert "absent_helper" not in sys.modules


def test_capstone_loads_without_what_it_does_not_use():
    script = (
        "import sys; from binutils.arch.capstone_library import capstone;"
        "print(*next(capstone.Cs(capstone.CS_ARCH_SYSZ, 0).disasm_lite(b'\\x07\\xfe', 0))[2:]);"
        "print('subprocess' in sys.modules); import ctypes.util; print(ctypes.util.__name__)"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert result.stdout.decode().splitlines() == ["br %r14", "False", "ctypes.util"]
