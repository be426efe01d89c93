/* A program that needs no library: nested inlining, variable arrays, cold code and variadic calls. */
#include <stdarg.h>
#include "queue.h"

#define SQUARE(x) ((x) * (x))
enum shade { DARK = -1, LIGHT = 1 << 20 };
typedef struct { char tag; enum shade shade; } label;

struct queue pending = {.slots = {1}};
label labels[3];

static int twice(int value) { return 2 * value; }

__attribute__((noinline)) static int sum(int count, ...) {
    va_list rest;
    int total = 0;
    va_start(rest, count);
    while (count-- > 0)
        total += va_arg(rest, int);
    va_end(rest);
    return total;
}

int also_never_called(label item) { return item.tag ? item.shade : pop(&pending); }

int fill(int count) {
    volatile int squares[count];
    for (int at = 0; at < count; at++) {
        squares[at] = SQUARE(at);
        switch (labels[at & 1].tag) {
        case 0: push(&pending, squares[at]); break;
        case 1: pop(&pending); break;
        case 7: give_up(at);
        default: labels[2].shade = LIGHT;
        }
    }
    return sum(2, squares[0], count);
}

int start(int count) { return fill(count) + drain(&pending, twice); }
