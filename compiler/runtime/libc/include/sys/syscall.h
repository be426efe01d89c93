/* The numbers of the system calls that the library makes, for x86-64, i386 and RV32. */
#ifndef _SYS_SYSCALL_H
#define _SYS_SYSCALL_H
#if defined __x86_64__
#define __SYS(x86_64, x86, rv32) x86_64
#define SYS_lseek 8
#define SYS_mmap 9
#define SYS_ftruncate 77
#define SYS_arch_prctl 158
#else
#ifdef __i386__
#define __SYS(x86_64, x86, rv32) x86
#define SYS_set_thread_area 243
#else
#define __SYS(x86_64, x86, rv32) rv32
#endif
#define SYS_llseek __SYS(, 140, 62)
#define SYS_mmap2 __SYS(, 192, 222)
#define SYS_ftruncate64 __SYS(, 194, 46)
#endif

/* On the 32-bit targets these are the calls for 64-bit times and offsets and for 32-bit users. */
#define SYS_read __SYS(0, 3, 63)
#define SYS_write __SYS(1, 4, 64)
#define SYS_close __SYS(3, 6, 57)
#define SYS_mprotect __SYS(10, 125, 226)
#define SYS_munmap __SYS(11, 91, 215)
#define SYS_brk __SYS(12, 45, 214)
#define SYS_rt_sigaction __SYS(13, 174, 134)
#define SYS_rt_sigprocmask __SYS(14, 175, 135)
#define SYS_ioctl __SYS(16, 54, 29)
#define SYS_mremap __SYS(25, 163, 216)
#define SYS_dup __SYS(32, 41, 23)
#define SYS_getpid __SYS(39, 20, 172)
#define SYS_clone __SYS(56, 120, 220)
#define SYS_execve __SYS(59, 11, 221)
#define SYS_exit __SYS(60, 1, 93)
#define SYS_kill __SYS(62, 37, 129)
#define SYS_fcntl __SYS(72, 221, 25)
#define SYS_fsync __SYS(74, 118, 82)
#define SYS_getcwd __SYS(79, 183, 17)
#define SYS_chdir __SYS(80, 12, 49)
#define SYS_fchmod __SYS(91, 94, 52)
#define SYS_fchown __SYS(93, 207, 55)
#define SYS_umask __SYS(95, 60, 166)
#define SYS_times __SYS(100, 43, 153)
#define SYS_getuid __SYS(102, 199, 174)
#define SYS_getgid __SYS(104, 200, 176)
#define SYS_geteuid __SYS(107, 201, 175)
#define SYS_getegid __SYS(108, 202, 177)
#define SYS_getppid __SYS(110, 64, 173)
#define SYS_getdents64 __SYS(217, 220, 61)
#define SYS_exit_group __SYS(231, 252, 94)
#define SYS_waitid __SYS(247, 284, 95)
#define SYS_openat __SYS(257, 295, 56)
#define SYS_mkdirat __SYS(258, 296, 34)
#define SYS_fchownat __SYS(260, 298, 54)
#define SYS_unlinkat __SYS(263, 301, 35)
#define SYS_linkat __SYS(265, 303, 37)
#define SYS_symlinkat __SYS(266, 304, 36)
#define SYS_readlinkat __SYS(267, 305, 78)
#define SYS_fchmodat __SYS(268, 306, 53)
#define SYS_faccessat __SYS(269, 307, 48)
#define SYS_dup3 __SYS(292, 330, 24)
#define SYS_pipe2 __SYS(293, 331, 59)
#define SYS_renameat2 __SYS(316, 353, 276)
#define SYS_statx __SYS(332, 383, 291)
#define SYS_clock_gettime __SYS(228, 403, 403)
#define SYS_clock_nanosleep __SYS(230, 407, 407)
#define SYS_utimensat __SYS(280, 412, 412)
#endif
