## arguments
.data
.macro m a,b=2,c:vararg
.asciz "\a|\b|\c|\@"
.endm
m 1 2 3
m 1 + 2, 3
m 1 +2 (3 + 4) x y,z
m (1, 2) [3, 4]
m "a b","c,d",e f
m ,,
m b=5, a=6
m a = 1
m 1,,3 ,  4
M x y
m %eax %ebx
m $1 $2
m 4(%eax) (%ebx)
m a -1
m a - 1
m a (b)
m a, ""
m 1 .L2 -3
m {1, 2}
m a *b
m a: b
m a[1] b
m "a" "b"
m a ~b !c
m a %lo(x) @b
m 1, c=3
m 'a, 'b'
m
## substitution
.data
.macro m a:req b c=1 d="x y"
.asciz "\a\()x \b.c \c \d \(a) &a a&b \\a"
label\a: .long label\a
.endm
m 1
.macro .dotted; .byte 1; .endm; .dotted
.macro outer,name; .macro \name x; .byte \x; .endm; .endm
outer inner; inner 2
.macro empty
.endm
empty
.macro ends; last: .endm
ends
.purgem m
.macro m; .byte 3; .endm
again: m
## statements as arguments
.data
.macro run code:vararg
\code
.endm
.macro both first second
\first; \second
.endm
run .byte 1, 2
both ".byte 3; .byte 4", ".short 5"
## recursion
.data
.macro sum from=0, to=5
.long \from
.if \to-\from
sum "(\from+1)",\to
.endif
.endm
sum 0,5
.macro each first, rest:vararg
.ifb \first
.exitm
.endif
.byte \first
each \rest
.endm
each 1,2,3
## macro named like an instruction
nop
.macro nop; .long 1; .endm
nop
.purgem nop
nop
## repetitions
.data
.rept 0; .byte 9; .endr
.rept 2; .rept 3; .byte 1; .endr; 1: .long 1b; .endr
.irp x; .asciz "[\x]"; .endr
.irp x,a b,"c d",,e; .asciz "[\x]"; .endr
.irpc x,ab c; .asciz "[\x]"; .endr
.irpc x,"a b"; .asciz "[\x]"; .endr
.irpc x; .asciz "[\x]"; .endr
.irp a,1,2; .irpc b,34; .byte \a\b; .endr; .endr
.rept 3; .byte 7; .exitm; .endr
.macro e; .rept 2; .byte 5; .exitm; .endr; .byte 6; .endm; e
i = 0
.rept 4
.if i & 1
.byte i
.endif
i = i+1
.endr
## alternate syntax
.data
.altmacro
.macro q a,b
LOCAL l
l: .asciz "a \a b&a a&x"
.long l
.endm
q <1, 2>,%1+2
q <a!>b>,x
.macro r text
.ascii text
.endm
r "x y"
.macro entry n
vector\n: .byte \n
.endm
i = 0
.rept 3
entry %i
i = i+1
.endr
.noaltmacro
.macro s a; .ascii "a"; .endm; s 1
## conditions
.data
.macro test kind, operands:vararg
\kind \operands
.byte 1
.else
.byte 0
.endif
.endm
.irp kind, .if .ifne .ifeq .iflt .ifle .ifgt .ifge
.irp value, -1, 0, 1
test \kind, \value
.endr
.endr
defined: .comm common,4; .globl mentioned; alias = undefined
.irp name, defined, common, mentioned, alias, unknown, .text
test .ifdef, \name; test .ifndef, \name; test .ifnotdef, \name
.endr
.ifc a b,a  b; .byte 1; .endif
.ifc "a",a; .byte 2; .endif
.ifc a , a ; .byte 3; .endif
.ifc a + b,a+b; .byte 4; .endif
.ifnc A,a; .byte 5; .endif
.ifc ,; .byte 6; .endif
.ifc "a,b","a,b"; .byte 7; .endif
.ifeqs "a\x62", "ab"; .byte 8; .endif
.ifnes "a", "b"; .byte 9; .endif
.ifb; .byte 10; .endif
.ifnb x; .byte 11; .endif
## nested conditions
.data
.if 0
 junk that is never read
 .if 1; .byte 1; .else; .byte 2; .endif
 .ifdef x; .elseif undefined; .endif
 .macro skipped; .endm
.elseif 0
 .byte 3
.elseif 1
 .byte 4
 .IF 0; .byte 5; .ELSE; .byte 6; .ENDIF
.elseif undefined
 .byte 7
.else
 .byte 8
.endif
## the end
.data
.byte 1
.end
junk
## named_by_a_label
put: .macro a, b=2
.byte \a, \b
.endm
first: second: .MACRO
.byte 9
.endm
.data
put 1
second
