/* Going through bytes a word at a time. An aligned word never crosses into another page. */

typedef unsigned long __attribute__((may_alias)) Word;
enum { WORD = sizeof(Word) };

#define AT(address, n) (((Word *)(address))[n])
#define IS_ALIGNED(address) ((Word)(address) % WORD == 0)
#ifdef __riscv
#define CAN_LOAD(address) IS_ALIGNED(address)
#else
#define CAN_LOAD(address) 1
#endif

static inline Word repeated(unsigned char byte)
{
    Word pattern = byte | byte << 8;
    pattern |= pattern << 16;
    return pattern | pattern << 16 << 16;
}

static inline int has_zero(Word bytes)
{
    Word ones = (Word)-1 / 255;
    return (bytes - ones & ~bytes & ones << 7) != 0;
}
