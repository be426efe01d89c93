/* What a shared library may ask of a loader. */
#include <stdio.h>

int counter = 10;
const char *names[] = {"first", "second"};
_Thread_local int shared = 3;
static _Thread_local _Alignas(64) int own = 4;

int replaced(void) { return 1; }
int call_replaced(void) { return replaced(); }
int step(void) { return ++counter + ++shared + own++ + (int)((unsigned long)&own % 64); }
void *address_of_step(void) { return (void *)step; }

__attribute__((constructor)) static void begin(void) { puts("begin"); }
__attribute__((destructor)) static void end(void) { puts("end"); }
