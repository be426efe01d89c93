// Threads, thread-local data, exceptions and an indirect function; with PLUGIN, a library for it.
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

struct Fault { int code; };
struct Guard { int &count; ~Guard() { count++; } };

#ifdef PLUGIN
extern thread_local int shared_count;
static thread_local int calls = 6;

extern "C" void plugin() { Guard guard{shared_count}; throw Fault{++calls}; }
#else
thread_local int shared_count = 10;

static int twice(int n) { return 2 * n; }
extern "C" void *choose() { return (void *)twice; }
int scaled(int) __attribute__((ifunc("choose")));

__attribute__((noinline)) void fail() { Guard guard{shared_count}; throw Fault{7}; }

static void *work(void *action)
{
    try {
        ((void (*)())action)();
    } catch (Fault &fault) {
        printf("%d %d\n", scaled(fault.code), shared_count);
    }
    return nullptr;
}

int main(int count, char **words)
{
    void *action = (void *)fail;
#ifndef STATIC
    action = dlsym(dlopen(words[1], RTLD_LAZY), "plugin");
#endif
    pthread_t thread;
    pthread_create(&thread, nullptr, work, action);
    pthread_join(thread, nullptr);
    return shared_count != 10;
}
#endif
