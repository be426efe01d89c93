#include <stdio.h>
#include <string.h>
#include <zstd.h>

static char plain[1 << 16], packed[1 << 17], back[1 << 16];

int main(void)
{
    for (unsigned i = 0; i < sizeof plain; i++)
        plain[i] = i * i % 251 / 16;
    size_t size = ZSTD_compress(packed, sizeof packed, plain, sizeof plain, 9);
    printf("restored %zu\n", ZSTD_decompress(back, sizeof back, packed, size));
    return memcmp(plain, back, sizeof plain) != 0;
}
