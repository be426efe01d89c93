/* What library.c offers to program.c. Each check prints its line if it fails. */
#include <stdio.h>

#define CHECK(fact) ((fact) ? 0 : printf("%s:%d: %s\n", __FILE__, __LINE__, #fact))

/* GNU ld refuses some references to IFUNCs. */
#ifdef WITHOUT_IFUNCS
#define CHOSEN(choice) __attribute__((alias(#choice)))
#else
#define CHOSEN(choice) __attribute__((ifunc("choose")))
#endif

typedef int (*function)(void);

extern int counter, started;
extern const int constants[4];
extern char aligned[64];
extern __thread int library_tls, program_tls;
extern __thread char library_zeros[100];

int plain(void), chosen(void), overridden(void), callback(void);
int *counter_address(void), *library_tls_address(void), *program_tls_address(void);
function plain_address(void), chosen_address(void);
void check_library(void), check_library_thread(void);
