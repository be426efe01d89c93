#define COUNT 4
#define ENTRY(name) .globl name; name:
#define LOCAL(name) .L ## name
#define IMMEDIATE(n) #n #other
# A comment, and it's one with a stray quote
# 3 things are here
ENTRY(start)
	movl $COUNT, %eax	# COUNT again
LOCAL(loop): jmp 1f
	IMMEDIATE(2)
	ENTRY(
	   split) nop
#ifdef __ASSEMBLER__
	.byte 'a', COUNT
#endif
.macro twice reg
	add \reg, \reg\()
.endm
