## integers
.data
.byte 1; .2byte 2; .4byte 3; .8byte 4; .short 5; .hword 6; .int 7; .long 8; .quad 9; .word 10
.dc 1; .dc.b 2; .dc.w 3; .dc.l 4; .dc.a 5; .byte; .BYTE 6; .Long 7
## strings
.data
.ascii "a\a\e\1011\x4142g\8\18\"\\\b\f\n\r\t\v\0\377\400" "b", "c"
.asciz "a" "b", "c", ""
.string "é;#", "it's"
.string8 "x"; .string16 "ab"; .string32 "é"; .string64 "z"
.ascii <65>, "a"<66>, "\\"
## fills
.data
.fill 2,3,0x11223344; .fill 1,8,-1; .fill 1,9,1; .fill 2; .fill 1,2; .fill -1,1,1; .fill 1,0,1
.skip 2,0x7f; .skip 0; .zero 2; .space 3,-1; .skip 2,b-a
a: .byte 1
b: .fill 300,2,0x1234
.dcb 2,7; .dcb.b 2,8; .dcb.l 1,9; .dcb.s 2,1.0; .dcb.d 1,-2
.ds 1,1; .ds.b 1,2; .ds.l 1,3; .ds.d 1,4; .ds.x 1; .ds.p 1; .ds.s 1,6
## fills that depend on labels
.data
start: .byte 1
.balign 4
.fill 30-(.-start),1,0xee
.skip last-first, 0xcc
.fill count,2,3
.skip -((last-first) > 2) * 5, 1
.section .other,"a"
first: .long 1
.balign 8
last:
count = 2
## floats
.data
.float 0f1.5, -inf, nan, -nan, 1e-45, .5, 5., 0e1, 0d2, qnan, snan, infinity, +1, 0.1, -0.0
.single 16777217, 16777219, 3.4028234e38, 1.17549435e-38, 0f:3f80, 1E+2
.double 1, 0.1, 1e308, 2.2250738585072014e-308, 4.9e-324, nan, snan, -1.5e-7, 3.14159265358979323846
.dc.s 1; .dc.d 2
## x87 floats: x86_64 i386
.data
.tfloat 1, nan, inf, snan, -0.1, 1e4000, 0; .dc.x 3; .dcb.x 2,1.5
.hfloat 1, nan, 65504, 0.333; .bfloat16 1, nan, 3.14
## alignment
.data
.short 1; .balignw 8,0x1122; .byte 1; .balign 0; .balign 16,,3; .balign 4,0x90; .balign 16,1,4
.p2align 5,2; .long 1; .p2alignl 4,0x11223344; .byte 1; .p2align 6,,7; .align 2; .byte 1; .align 4,3
## alignment in code
nop; .p2align 3; nop; .balign 16,0; nop; .balign 8,0x90; nop; .p2align 5,,4; nop; .p2align 4,,15
## org
.data
.byte 1; .org 4,7; .org .+2; . = 9; . = .+1
a: .org a+2,1; .org size; .set ., 40; .byte 2
size = 32
## no-ops: x86_64 i386
.nop; .nop 3; .nops 5,2; .nops 0; .nops 20; .nops b-a
a: .skip 3
b:
## struct
.struct 4
a: .long 0
b: .skip 3
.balign 8
c: .org 32
d:
.offset d+1
e: .space 1000
f = .
.data
.long a, b, c, d, e, f
## bss
.bss
a: .skip 0x10000000
.balign 64
b: .long 0
.zero 3
.fill 5,4,0
c:
## notes
.ident "first"; .version "abc"; .ident "second"; .version "four"
## reloc: x86_64
.reloc 1,R_X86_64_32,foo+1
a: .long 0
.reloc a+2,BFD_RELOC_NONE
.reloc .,R_X86_64_8,a+1
.reloc 0,R_X86_64_64,5
.long x
.reloc 0,BFD_RELOC_32,.Lx
.Lx: .long 0
## reloc on risc-v: rv64
.reloc .,R_RISCV_NONE,foo
a: nop
.reloc a,R_RISCV_32,.Lx+1
.Lx: nop; call f
