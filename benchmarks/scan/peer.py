"""What the two peer scanners share, so that they differ from pyelfscan only in their ELF reader.

They hash and count bytes exactly as pyelfscan does, and look for fewer findings than it does.
"""

import hashlib
import json
import os
import sys
from math import log2
from operator import add

from PIL import Image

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


def contents(path):
    digest, lanes = hashlib.sha256(), [0] * 1024
    with open(path, "rb", 0) as file:
        while piece := file.read(1 << 20):
            digest.update(piece)
            for byte in piece[len(piece) & ~3 :]:
                lanes[byte] += 1
            if len(piece) >= 4:
                image = Image.frombuffer("RGBA", (len(piece) // 4, 1), piece, "raw", "RGBA", 0, 1)
                lanes = list(map(add, lanes, image.histogram()))
    size = sum(lanes)
    counts = filter(None, (sum(lanes[value::256]) for value in range(256)))
    entropy = sum(count * log2(size / count) for count in counts) / size
    return {"path": path, "size": size, "sha256": digest.hexdigest(), "entropy": round(entropy, 4)}


def judge(size, entry, segments, ends, names, binds_now, is_pie):
    """`segments` holds (type, flags, address, size); `ends` where each structure ends."""
    flags = {kind: permissions for kind, permissions, _, _ in segments}
    code = [s for s in segments if s[0] == PT_LOAD and s[1] & PF_X]
    checks = {
        "appended-data": max(ends) < size,
        "writable-code": any(permissions & PF_W for _, permissions, _, _ in code),
        "entry-outside-code": entry and not any(0 <= entry - s[2] < s[3] for s in code),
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
