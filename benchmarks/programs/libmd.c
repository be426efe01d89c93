#include "workload.h"
#include <md5.h>
#include <sha1.h>
#include <sha2.h>

#define HASH(name, type) \
    do { \
        type state; \
        name##Init(&state); \
        name##Update(&state, text, SIZE); \
        name##Final(digest, &state); \
        note_bytes(digest, 16); \
    } while (0)

static void work(int amount) {
    enum { SIZE = 30000 };
    uint8_t *text = (uint8_t *)make_text(SIZE), digest[64];
    for (int round = 0; round < amount; round++) {
        HASH(MD5, MD5_CTX);
        HASH(SHA1, SHA1_CTX);
        HASH(SHA256, SHA2_CTX);
        HASH(SHA512, SHA2_CTX);
    }
}
