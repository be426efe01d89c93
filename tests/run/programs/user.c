/* It is linked with library.c, and opens plugin.c. */
#include <dlfcn.h>
#include <stdio.h>

extern int counter;
extern const char *names[2];
extern _Thread_local int shared;
_Thread_local int mine = 7;
int call_replaced(void), step(void);
void *address_of_step(void);

int replaced(void) { return 2; }

int main(int count, char **words)
{
    int sum = step();
    printf("%d %d %d %d %s", sum, counter, shared, mine, names[1]);
    printf(" %d %d\n", call_replaced(), address_of_step() == (void *)step);
    void *plugin = dlopen(words[1], RTLD_NOW);
    if (!plugin)
        return puts(dlerror()) < 0;
    int (*answer)(void) = (int (*)(void))dlsym(plugin, "answer");
    int is_missing = !dlsym(plugin, "missing") && dlerror() && !dlerror();
    printf("%d %d\n", answer(), is_missing);
    return 0;
}
