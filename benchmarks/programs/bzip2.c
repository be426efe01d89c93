#include "bzlib.h"
#include "workload.h"

static void work(int amount) {
    unsigned size = amount * 20000, packed_size = size, unpacked_size = size;
    char *text = make_text(size), *packed = malloc(size), *unpacked = malloc(size);
    check(BZ2_bzBuffToBuffCompress(packed, &packed_size, text, size, 3, 0, 0) == BZ_OK);
    check(BZ2_bzBuffToBuffDecompress(unpacked, &unpacked_size, packed, packed_size, 0, 0) == BZ_OK);
    note_bytes(packed, packed_size);
    note_bytes(unpacked, unpacked_size);
}
