"""Debian packages are compared as the trees that they hold."""

import io
import tarfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import binutils
from binutils.forensics.diff import packages
from tests.support import FIXTURES, ours

OLD, NEW = ((FIXTURES / f"diff/libgateway-{age}.so").read_bytes() for age in ("old", "new"))


def tarball(entries, compression):
    """An entry is a file's bytes, or the fields of a `TarInfo`."""
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode=f"w:{compression}") as tar:
        for name, entry in entries.items():
            fields = dict(entry) if isinstance(entry, dict) else {"data": entry}
            info, data = tarfile.TarInfo(f"./{name}"), fields.pop("data", b"")
            for field, value in (fields | {"size": len(data)}).items():
                setattr(info, field, value)
            tar.addfile(info, io.BytesIO(data))
    return stream.getvalue()


def package(path, entries, compression="xz", control=b"Version: 1\n"):
    members = [
        ("debian-binary", b"2.0\n"),
        ("control.tar.gz", tarball({"control": control}, "gz")),
        (f"data.tar.{compression}", tarball(entries, compression)),
    ]
    binutils.write_archive(path, members)
    return path


def test_the_patched_functions_are_found_without_unpacking(tmp_path):
    old = package(tmp_path / "old.deb", {"lib/libgateway.so": OLD})
    new = package(tmp_path / "new.deb", {"lib/libgateway.so": NEW}, "gz", b"Version: 2\n")
    result = binutils.compare(old, new)
    assert result.verdict == "code"
    assert [(part.file, part.verdict) for part in result.children] == [
        ("DEBIAN/control", "data"),
        ("DEBIAN/debian-binary", "identical"),
        ("lib/libgateway.so", "code"),
    ]
    assert "check_password" in [change.label for change in result.functions]
    shown = ours("bindiff", "--html", tmp_path / "page.html", old, new)
    assert (shown.status, shown.stderr) == (1, "")
    assert b"open sesame" in shown.stdout


def test_links_modes_owners_and_lone_files_are_compared(tmp_path):
    def link(target):
        return {"type": tarfile.SYMTYPE, "linkname": target}

    before = {"link": link("a"), "mode": {"mode": 0o755}, "owner": {}, "gone": OLD}
    after = {"link": link("/b"), "mode": {"mode": 0o4755}, "owner": {"uid": 7}, "../up": b"x"}
    result = binutils.compare(package(tmp_path / "a", before), package(tmp_path / "b", after))
    found = {part.file: (part.verdict, *part.attributes[0]) for part in result.children[2:]}
    assert found == {
        "gone": ("removed", "kind", "ELF file, 4,688 bytes, mode 0644", None),
        "link": ("data", "link target", "a", "/b"),
        "mode": ("metadata", "mode", "0755", "4755"),
        "owner": ("metadata", "owner", "0:0", "7:0"),
        "up": ("added", "kind", None, "plain file, 1 bytes, mode 0644"),
    }
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "b"]


def test_another_packing_is_metadata_and_never_identical(tmp_path):
    old, new = (package(tmp_path / kind, {"f": OLD}, kind) for kind in ("xz", "gz"))
    assert binutils.compare(old, new).verdict == "metadata"
    assert binutils.compare(old, old).verdict == "identical"


def test_a_package_that_holds_too_much_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(packages, "MAX_UNPACKED", 20_000)
    old, new = package(tmp_path / "a", {}), package(tmp_path / "b", {"f": bytes(20_000)})
    with pytest.raises(binutils.FormatError, match="dpkg-deb -R"):
        binutils.compare(old, new)


@settings(max_examples=40)
@given(where=st.integers(30, 2000), cut=st.booleans())
def test_damage_is_a_difference_or_an_error(tmp_path_factory, where, cut):
    folder = tmp_path_factory.mktemp("packages")
    data = package(folder / "a", {"f": OLD}).read_bytes()
    where = min(where, len(data) - 1)
    rest = b"" if cut else bytes([data[where] ^ 0x55]) + data[where + 1 :]
    (folder / "b").write_bytes(data[:where] + rest)
    result = ours("bindiff", folder / "a", folder / "b")
    assert result.status in (1, 2)
    assert "cannot compare" not in result.stderr
