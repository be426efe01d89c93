/* It is opened while the program runs. */
extern int counter;
static _Thread_local int base = 30;

__attribute__((constructor)) static void begin(void) { base++; }
int answer(void) { return base + counter; }
