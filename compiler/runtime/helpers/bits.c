/* Counting bits and swapping bytes. */
typedef unsigned long long Long;

int __popcountsi2(unsigned x)
{
    x -= x >> 1 & 0x55555555;
    x = (x & 0x33333333) + (x >> 2 & 0x33333333);
    x = (x + (x >> 4)) & 0x0f0f0f0f;
    x += x >> 8;
    return (x + (x >> 16)) & 63;
}

int __clzsi2(unsigned x)
{
    int count = 0;
    for (int step = 16; step; step >>= 1) {
        if (!(x >> (32 - step))) {
            count += step;
            x <<= step;
        }
    }
    return count + !x;
}

int __ctzsi2(unsigned x) { return __popcountsi2(~x & (x - 1)); }
int __ffssi2(unsigned x) { return x ? __ctzsi2(x) + 1 : 0; }
int __paritysi2(unsigned x) { return __popcountsi2(x) & 1; }
int __clrsbsi2(int x) { return __clzsi2(x < 0 ? ~x : x) - 1; }

int __popcountdi2(Long x) { return __popcountsi2(x) + __popcountsi2(x >> 32); }
int __clzdi2(Long x) { return x >> 32 ? __clzsi2(x >> 32) : 32 + __clzsi2(x); }
int __ctzdi2(Long x) { return __popcountdi2(~x & (x - 1)); }
int __ffsdi2(Long x) { return x ? __ctzdi2(x) + 1 : 0; }
int __paritydi2(Long x) { return __popcountdi2(x) & 1; }
int __clrsbdi2(long long x) { return __clzdi2(x < 0 ? ~x : x) - 1; }

unsigned __bswapsi2(unsigned x)
{
    /* Through memory, or GCC would see a swap and call this very function. */
    volatile unsigned pairs = (x & 0x00ff00ff) << 8 | (x >> 8 & 0x00ff00ff);
    return pairs << 16 | pairs >> 16;
}

Long __bswapdi2(Long x) { return (Long)__bswapsi2(x) << 32 | __bswapsi2(x >> 32); }
