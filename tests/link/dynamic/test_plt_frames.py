"""The stack can be unwound from every instruction of the x86 PLT."""

import pytest

from tests.link.support import I386, X86_64, driver, run

# The trap flag raises a signal after each instruction, and each handler must find its way to main.
STEPPER = r"""
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>
#include <unwind.h>
#ifdef __x86_64__
#define IP REG_RIP
#else
#define IP REG_EIP
#endif
extern char __executable_start[], etext[];
static int steps, found;
int main(void);
static _Unwind_Reason_Code visit(struct _Unwind_Context *frame, void *seen) {
    *(int *)seen |= _Unwind_GetRegionStart(frame) == (_Unwind_Ptr)main;
    return _URC_NO_REASON;
}
static void step(int number, siginfo_t *info, void *context) {
    char *at = (char *)((ucontext_t *)context)->uc_mcontext.gregs[IP];
    int seen = 0;
    if (at < __executable_start || at >= (char *)visit) return;
    _Unwind_Backtrace(visit, &seen);
    steps++, found += seen;
}
static void toggle(int number, siginfo_t *info, void *context) {
    ((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] ^= 0x100;
}
int main(void) {
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = step, .sa_flags = SA_SIGINFO}, 0);
    sigaction(SIGUSR1, &(struct sigaction){.sa_sigaction = toggle, .sa_flags = SA_SIGINFO}, 0);
    raise(SIGUSR1);
    rand();
    raise(SIGUSR1);
    printf("%d %d", steps, found);
}
"""


@pytest.mark.parametrize("target", [X86_64, I386], ids=str)
@pytest.mark.parametrize("keyword", ["lazy", "ibtplt"])
def test_a_signal_in_the_plt_can_unwind(tmp_path, target, keyword):
    (tmp_path / "step.c").write_text(STEPPER)
    driver(target, "step.c", f"-Wl,-z,{keyword}", "-o", "step", cwd=tmp_path)
    steps, found = map(int, run(target, tmp_path / "step").stdout.split())
    assert found == steps >= 6
