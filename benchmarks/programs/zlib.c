#include "workload.h"
#include "zlib.h"

static void work(int amount) {
    enum { SIZE = 200000 };
    Bytef *text = (Bytef *)make_text(SIZE), *packed = malloc(SIZE), *unpacked = malloc(SIZE);
    for (int round = 0; round < amount; round++) {
        uLongf packed_size = SIZE, unpacked_size = SIZE;
        check(compress2(packed, &packed_size, text, SIZE, round % 2 ? 1 : 6) == Z_OK);
        for (int i = 0; i < 4; i++)
            check(uncompress(unpacked, &unpacked_size, packed, packed_size) == Z_OK);
        note_bytes(packed, packed_size);
        note(crc32(0, unpacked, unpacked_size));
    }
}
