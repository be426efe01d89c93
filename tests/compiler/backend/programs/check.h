/* A program prints each condition that fails, and then "done". */
int printf(const char *, ...);
#define CHECK(condition) ((condition) ? 0 : printf("%d: %s\n", __LINE__, #condition))
#define DONE() (printf("done\n"), 0)
