/* Division for RISC-V without the M extension. Dividing by zero gives what the instructions do. */
#ifdef __riscv

static unsigned divide(unsigned rest, unsigned divisor, int wants_remainder)
{
    if (!divisor)
        return wants_remainder ? rest : -1u;
    unsigned quotient = 0, bit = 1;
    for (; divisor <= rest >> 1; divisor <<= 1)
        bit <<= 1;
    for (; bit; bit >>= 1, divisor >>= 1) {
        if (rest >= divisor) {
            rest -= divisor;
            quotient |= bit;
        }
    }
    return wants_remainder ? rest : quotient;
}

static unsigned negated_if(int is_negative, unsigned value) { return is_negative ? -value : value; }

unsigned __udivsi3(unsigned a, unsigned b) { return divide(a, b, 0); }
unsigned __umodsi3(unsigned a, unsigned b) { return divide(a, b, 1); }

int __divsi3(int a, int b)
{
    return negated_if(b && (a ^ b) < 0, divide(negated_if(a < 0, a), negated_if(b < 0, b), 0));
}

int __modsi3(int a, int b)
{
    return negated_if(a < 0, divide(negated_if(a < 0, a), negated_if(b < 0, b), 1));
}
#endif
