"""What the two peer scanners share. They look for five of pyelfscan's ten kinds of finding.

Bytes are counted with numpy or, under COUNTER=pillow, the way pyelfscan counts them.
"""

import hashlib
import json
import os
import sys
from math import log2
from operator import add

PT_LOAD, PT_GNU_STACK, PT_GNU_RELRO = 1, 0x6474E551, 0x6474E552
PF_X, PF_W = 1, 2


def elf_paths(roots):
    for root in roots:
        for folder, _, names in os.walk(root):
            for path in (os.path.join(folder, name) for name in names):
                if os.path.isfile(path) and not os.path.islink(path):
                    with open(path, "rb", 0) as file:
                        if file.read(4) == b"\x7fELF":
                            yield path


def count_with_numpy(piece):
    import numpy

    return numpy.bincount(numpy.frombuffer(piece, numpy.uint8), minlength=256).tolist()


def count_with_pillow(piece):
    from PIL import Image

    image = Image.frombuffer("RGBA", (len(piece) // 4 or 1, 1), piece.ljust(4), "raw", "RGBA", 0, 1)
    bands = image.histogram() if len(piece) >= 4 else [0] * 1024
    for byte in piece[len(piece) & ~3 :]:
        bands[byte] += 1
    return map(add, map(add, bands[:256], bands[256:512]), map(add, bands[512:768], bands[768:]))


def contents(path):
    count = count_with_pillow if os.environ.get("COUNTER") == "pillow" else count_with_numpy
    digest, counts = hashlib.sha256(), [0] * 256
    with open(path, "rb", 0) as file:
        while piece := file.read(1 << 19):
            digest.update(piece)
            counts = list(map(add, counts, count(piece)))
    size = sum(counts)
    entropy = sum(n * log2(size / n) for n in counts if n) / size
    return {"path": path, "size": size, "sha256": digest.hexdigest(), "entropy": round(entropy, 4)}


def has_hidden_data(path, extents):
    reached = 0
    with open(path, "rb", 0) as file:
        for offset, size in sorted(extents):
            if offset > reached and os.pread(file.fileno(), offset - reached, reached).strip(b"\0"):
                return True
            reached = max(reached, offset + size)
    return False


def judge(row, entry, headers, sections, segments, names, binds_now, is_pie):
    """Headers are (offset, size), sections (offset, size, address) and segments add type, flags."""
    flags = {kind: permissions for *_, kind, permissions in segments}
    loads = [segment for segment in segments if segment[3] == PT_LOAD]
    code = [load for load in loads if load[4] & PF_X]
    extents = headers + [(offset, size) for offset, size, _ in sections]
    checks = {
        "disagreeing-views": not all(
            any(address - load[2] == offset - load[0] for load in loads)
            for offset, _, address in sections
            if address
        ),
        "entry-outside-code": entry and not any(0 <= entry - s[2] < s[1] for s in code),
        "writable-code": any(load[4] & PF_W for load in code),
        "hidden-data": has_hidden_data(row["path"], extents),
        "appended-data": max(map(sum, extents)) < row["size"],
    }
    hardening = {
        "relro": "no" if PT_GNU_RELRO not in flags else "full" if binds_now else "partial",
        "nx": not flags.get(PT_GNU_STACK, PF_X) & PF_X,
        "pie": is_pie,
        "canary": "__stack_chk_fail" in names,
        "fortify": any(name.endswith("_chk") for name in names),
    }
    return {"hardening": hardening, "findings": [kind for kind, found in checks.items() if found]}


def main(describe):
    """Usage: PROCESSES DIRECTORY..."""
    processes, paths = int(sys.argv[1]), elf_paths(sys.argv[2:])
    if processes == 1:
        rows = map(describe, paths)
    else:
        from multiprocessing import Pool

        pool = Pool(processes)
        rows = pool.imap_unordered(describe, paths, chunksize=8)
    for row in rows:
        print(json.dumps(row))
