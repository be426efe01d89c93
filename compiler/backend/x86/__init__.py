"""The x86-64 and i386 targets, in AT&T syntax. Both use SSE2, and the x87 for long double."""
