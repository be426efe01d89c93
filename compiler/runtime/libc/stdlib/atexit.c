/* Handlers for exit and quick_exit. */
#include "../internal.h"
#include <stdlib.h>

typedef struct Handler {
    struct Handler *next;
    void (*function)(void);
} Handler;

static Handler *for_exit, *for_quick_exit;

static int add(Handler **list, void (*function)(void))
{
    Handler *handler = malloc(sizeof *handler);
    if (!handler)
        return -1;
    *handler = (Handler){*list, function};
    *list = handler;
    return 0;
}

static void run(Handler **list)
{
    while (*list) {
        Handler *handler = *list;
        *list = handler->next;
        handler->function();
    }
}

static void run_exit_handlers(void) { run(&for_exit); }

int atexit(void (*function)(void))
{
    __exit_steps[RUN_HANDLERS] = run_exit_handlers;
    return add(&for_exit, function);
}

int at_quick_exit(void (*function)(void)) { return add(&for_quick_exit, function); }

void quick_exit(int status)
{
    run(&for_quick_exit);
    _Exit(status);
}
