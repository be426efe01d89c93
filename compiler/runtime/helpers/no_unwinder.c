/* Static glibc names GCC's unwinder for pthread_exit, pthread_cancel and backtrace. Without it a
   program still links, and is stopped with a message if it gets that far. */
__attribute__((visibility("default"))) long write(int descriptor, const void *, unsigned long);
__attribute__((visibility("default"), noreturn)) void abort(void);

static void refuse(void)
{
    static const char message[] = "this program unwinds its stack, but was linked statically "
                                  "without GCC's libgcc_eh.a\n";
    write(2, message, sizeof message - 1);
    abort();
}

void _Unwind_Resume(void) { refuse(); }
void _Unwind_ForcedUnwind(void) { refuse(); }
void _Unwind_Backtrace(void) { refuse(); }
void _Unwind_GetCFA(void) { refuse(); }
void _Unwind_GetIP(void) { refuse(); }
void _Unwind_GetGR(void) { refuse(); }
void __gcc_personality_v0(void) { refuse(); }
