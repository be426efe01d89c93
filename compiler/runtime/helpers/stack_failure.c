/* i386's position-independent code calls this, which needs no PLT, when its guard has changed. */
#ifdef __i386__
void __stack_chk_fail(void) __attribute__((noreturn, visibility("default")));

void __stack_chk_fail_local(void) { __stack_chk_fail(); }
#endif
