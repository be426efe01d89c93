/* The second unit of every program. The linker may discard the functions that are not called. */
#include "queue.h"

volatile int last_reason;
const char greeting[] = "hello";
static short history[8];

int never_called(struct queue *queue, int count) {
    while (count--)
        push(queue, count * history[count & 7]);
    return pop(queue);
}

void give_up(int reason) {
    for (;;)
        last_reason = reason;
}

int drain(struct queue *queue, int (*visit)(int)) {
    static int calls;
    int sum = 0;
    for (int value; (value = pop(queue)) >= 0; calls++) {
        if (value == 99)
            give_up(calls);
        sum += history[calls & 7] = visit(value);
    }
    return sum;
}

int drain_again(struct queue *, int (*)(int)) __attribute__((weak, alias("drain")));
