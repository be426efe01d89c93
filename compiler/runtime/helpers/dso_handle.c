/* By this address glibc's atexit tells one module's handlers from another's. */
void *__dso_handle = &__dso_handle;

void __cxa_finalize(void *module) __attribute__((weak, visibility("default")));

/* A library's handlers must run before dlclose unmaps them. */
__attribute__((destructor)) static void run_handlers(void)
{
    if (__cxa_finalize)
        __cxa_finalize(__dso_handle);
}
