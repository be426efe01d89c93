## well-known names
.irp name, .text.a .texta .data.a .data1 .data1.a .bss.a .rodata .rodata.a .rodata1 .comment
.section \name
.endr
.irp name, .debug_foo .fini .init .init.text .init_array .init_array.1 .fini_array.2 .ctors .got
.section \name
.endr
.irp name, .preinit_array .plt .interp .note .note.a .noteb .note.GNU-stack .tbss .tbss.a .tdata.a
.section \name
.endr
.irp name, .noinit .persistent .persistent.bss .gnu.linkonce.b.a .gnu.linkonce.t.a .gnu.lto_a
.section \name
.endr
.irp name, .lbss .ldata.a .lrodata .sdata .sbss .srodata .eh_frame .sdata.a
.section \name
.endr
## flags against the name
.section .text.a,"a"; .section .data.a,"a"; .section .rodata.a,"aw"; .section .bss.a,"aw",@progbits
.section .init_array,"aw",@progbits; .section .tdata.a,"aw"; .section .note.a,"a"
.section .note.b,"",@progbits; .section .text.b,""; .section .text.c,"aw"; .section .bss.b,"a"
.section .rodata.b,"ax"; .section .data.c,"aw",@nobits; .section .init,"a"; .section .tbss.q,"a"
.section .comment,"a"; .section .got,"a"; .section .data.e,"x"; .section .text.e,"e"
.section .text,"aw"; .section .data,"a"; .section .bss,"aw",@progbits; .section .note.GNU-stack,"x"
## types and flags
.section a,"aw",%nobits; .section b,"0x100003",%0x60000001; .section c-d,"aS","note"
.section "e.f","axR"; .section g,"ad",@progbits,2; .section h,"awT",@nobits; .section i,"a",@init_array
.section j,"aM"; .section k,"aG"; .section a; .section a,"aw",%nobits; .section l,""
## mergeable
.section .rodata.cst4,"aM",@progbits,4
.La: .byte 1
.section .rodata.str,"aMS",@progbits,1
.Lb: .string "b"
.Lc: .string "c"
.section .rodata.cst12,"aM",@progbits,12
.byte 1
.data
.long .La, .Lc, .Lc+1, .Lb-1
## groups
.section .text.f,"axG",@progbits,f,comdat
.weak f
f: nop
.section .data.f,"aw?"
.long f
.section .text.g,"axG",@progbits,signature,comdat
.long other
.section .text.g,"axG",@progbits,.text.g,comdat
.section .text.g,"ax"
.section plain,"aG",@progbits,other
.section joined; .attach_to_group other
.section .rodata.m,"aMG",@progbits,8,.Lgroup,comdat
.section .text.f,"axG",@progbits,f,comdat
nop
## unique and linked
.section i,"ax",@progbits,unique,1; a: nop
.section i,"ax",@progbits,unique,2; b: nop
.section i,"ax",@progbits,unique,1; nop
.section i,"axR"; .section i,"ax"
.section meta,"ao",@progbits,a; .byte 1
.section meta,"ao",@progbits,b; .byte 2
.section meta,"aoG",@progbits,.Llater,group,comdat,unique,3
.section meta,"ao",@progbits,0
.section meta,"ao",@progbits,.text
.data; .Llater:
## subsections and the stack
.section .a,"a"
.pushsection .data,2,"aw"; .byte 1; .long x; .subsection 1; .byte 2; .long y; .previous; .byte 3
.pushsection .b; .byte 7; .popsection
.popsection; .byte 4; .previous; .byte 5; .previous; .byte 8
.data 1; a: .byte 6; .data; .balign 4; .long z, a; .data -1; .byte 9
## section names as symbols
.data
.long .text, .data+1, later
.section later,"a"
.long later+2
