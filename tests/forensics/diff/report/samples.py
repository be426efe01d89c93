"""Inputs for the tests of pybindiff, and the check that regions cover what differs."""

import json

from tests.support import FIXTURES, ours

OLD = FIXTURES / "diff" / "libgateway-old.so"
NEW = FIXTURES / "diff" / "libgateway-new.so"


def report(*words):
    return ours("bindiff", *words).stdout.decode()


def as_json(*words):
    return json.loads(ours("bindiff", "--json", *words).stdout)


def saved(folder, old, new):
    paths = folder / "old", folder / "new"
    for path, data in zip(paths, (old, new), strict=True):
        path.write_bytes(data)
    return paths


def tree(root, files):
    """`files` maps a path to its bytes, or to the text of a link."""
    root.mkdir()
    for name, contents in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(contents, str):
            path.symlink_to(contents)
        else:
            path.write_bytes(contents)
    return root


def archive(*members, date=0):
    data = b"!<arch>\n"
    for name, contents in members:
        header = f"{name + '/':16}{date:<12}{0:<6}{0:<6}{644:<8}{len(contents):<10}`\n"
        data += header.encode() + contents + b"\n" * (len(contents) % 2)
    return data


def assert_covered(regions, old, new):
    """With the regions cut out, what remains of the two files is equal."""
    rests = []
    for side, data in ("old", old), ("new", new):
        kept = list(data)
        for place in filter(None, (getattr(region, side) for region in regions)):
            assert 0 <= place.offset <= place.offset + place.size <= len(data)
            kept[place.offset : place.offset + place.size] = [None] * place.size
        rests.append([byte for byte in kept if byte is not None])
    assert rests[0] == rests[1]
