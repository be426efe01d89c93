/* Variables share room only once nothing can want what they held. */
#include "check.h"

#define OPAQUE __attribute__((noipa))
#define INLINED static inline __attribute__((always_inline))
typedef struct { int at[12]; } Row;

OPAQUE void fill(Row *row, int n) { for (int i = 0; i < 12; i++) row->at[i] = n; }
OPAQUE int last(const Row *row) { return row->at[11]; }
OPAQUE int joined(Row a, Row b) { return 10 * a.at[11] + b.at[0]; }
#define ROW(n) ({ Row made; fill(&made, n); made; })
#define SPOIL() ({ Row other; fill(&other, -1); 0; })
INLINED Row row_of(int n) { { Row made; fill(&made, n); return made; } }
INLINED int spoil(void) { return SPOIL(); }
INLINED int after_spoiling(const int *at) { spoil(); return at[11]; }
INLINED void tidy(int *unused) { spoil(); }
INLINED int around(int (*inner)(void)) { Row own; fill(&own, 3); return inner() + last(&own); }

OPAQUE void values(int yes)
{
    CHECK(joined(ROW(1), ROW(2)) == 12 && joined(row_of(3), row_of(4)) == 34);
    CHECK(joined(yes ? ROW(5) : ROW(6), (SPOIL(), row_of(7))) == 57);
    CHECK(after_spoiling(row_of(8).at) == 8 && ROW(9).at[SPOIL()] == 9);
    CHECK(around(spoil) == 3);
    Row *literal = &(Row){.at[11] = 2};
    SPOIL();
    CHECK(last(literal) == 2);
}

INLINED Row tidied(void)
{
    __attribute__((cleanup(tidy))) int guard;
    { Row made; fill(&made, 4); return made; }
}

/* No load may sink, nor store be put off, into the next block. */
OPAQUE int motion(int n, int k)
{
    int early, sum = 0;
    { Row a; fill(&a, 1); early = a.at[k]; }
    { Row b; fill(&b, 2); if (n > 2) sum += early; }
    for (int i = 0; i < n; i++) {
        { Row c; c.at[0] = i; c.at[k] = 5; sum += c.at[k & 8]; }
        { Row d; d.at[0] = 7; d.at[k] = 6; sum += d.at[k & 8]; }
    }
    for (int i = 0;; i++) {
        { Row e; e.at[0] = i; if (i & 1) { sum += e.at[0]; } }
        if (i == n) break;
    }
    return sum;
}

OPAQUE int jumps(int n)
{
    int sum = 0;
    Row *kept = 0;
    goto inside;
    {
        Row a;
    inside:
        fill(&a, 1);
    again:
        SPOIL();
        if (kept) sum += last(kept);
        Row late;
        if (!kept) { kept = &late; fill(kept, 20); goto again; }
        sum += last(&a);
    }
    switch (n) {
        Row b;
    case 0: { Row c; case 1: fill(&b, 300); fill(&c, 4000); sum += last(&c); }
    default: SPOIL(); sum += last(&b);
    }
    return sum;
}

int main(void)
{
    values(1);
    CHECK(tidied().at[11] == 4 && motion(3, 1) == 1 + 3 + 21 + 4 && jumps(1) == 4321);
    return failures;
}
