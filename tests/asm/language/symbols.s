## bindings
.weak a; .globl a; .global b; .weak b; .globl c; .local c; .local d; .weak e; .local e
a: b: c: e:
.hidden f; .type g,@function; .size h,4; .local i; .extern j; .protected a; .internal b
.weak unused, used; .globl unused2,
.data; .long i, used
## types
.type a,STT_FUNC; .type b,%object; .type c,"tls_object"; .type d @notype; .type e,gnu_unique_object
.type f,@gnu_indirect_function; .type g,@common; .type h,2; .type i,@function; .type i,@object
.type j, "function"; .type f,@function; .globl e; .type k,@gnu_indirect_function; .globl k
a: b: c: d: e: f: h: i: j: k:
.data; .long f, a
## common blocks
.lcomm a,1; .lcomm b,3; .lcomm c,9; .lcomm d,2; .bss; e: .skip 1
.comm f,3; .comm g,100; .comm h,8,2; .local i,j; .comm i,3; .comm j,1,16; .comm f,5
.tls_common t,4,4; .comm z,0; .lcomm y,0; .globl k; .lcomm k,4; .comm l,4; .local l; .common m,5,0
.data; .long a, j+1, g+2
## aliases
.data
.globl f; .type f,@function; .hidden f
f: .byte 1; .size f,1
g = f; .set h,f+1; .set i,k; l = undefined; .equ m,l+4; .equiv n,.
.long g, l, m, i
k: .type k,@object; .size k,3
.globl o; o = k; .weak p; p = k; .long o, p; q = unmentioned; r = o
.set s,t; .set t,k+1; .type u,@function; u = k
## global alias of an undefined symbol
.data
.globl j; j = undefined; .weak w; w = other
.long j, w
## alias of a sized function
.type f,@function
f: nop
.set early,f
.size f,.-f
.set late,f
## reassignment: x86_64 i386
.data
.long x; x = 1; y = 2; .long x; x = x+2; .long x
.long x
x = 5
.long x
p = .; .long p; p = .; .long p
.globl x
z = 1
z: .long z
.rept 3
.set x,x*2
.long x
.endr
## formulas
.data
x = 1
.eqv e,x+1
x = 5
.long e
f == x*2
x = 7
.long e, f
## constants defined after use
.data
.long size
size = 4
.long size
.globl size; .Lhidden = 6; .globl .Lshown; .Lshown = 7; negative = -1
## weak references
.data
.weakref a,b; .weakref c,d; .weakref e,f; .weakref g,h
.long a, e, f, g
h: .weakref i,j; .globl j; .long i
.weakref k,l; .weakref l,m; .long k
## versions
.data
.globl a,b,c,d,q
a: b: c: d: l: .type a,@object; .size a,4
.symver a,a@V1; .symver b,bb@@V2; .symver c,cc@@@V3; .symver u,uu@V4; .symver v,vv@@@V5
.symver d,dd@V1,remove; .symver a,a@V0,hidden; .symver l,l@V; .symver n,n@V
.long a, b, c, u, v
z: q: .symver q,q@V,local
## names
.data
.globl .La; .La: .Lb: .type .Lb,@function
..a: _.L_b: L0: "a b": "c\"d\\e": é: $a: a$b: a.b: spaced : .long "a b", é, "x,y"+1, .Lundefined
same: same:
.globl "quoted name"; "quoted name" = 3
## files
first:
.file "a.c"
second:
.file "dir/b.c"
## thread-local labels
.section .tdata,"awT",@progbits
a: .long 1
.section .tbss,"awT",@nobits
.type b,@object
b: .zero 4
.Lc: .zero 4
d = b+1
.data; .long a, .Lc
## sizes
.data
a: .skip 5; .balign 8
.size a,.-a; .size b,end-b; .size c,n*2
b: .long 1
end: c: n = 3
## alias at an offset
.set c,a+3; .set d,a
a: .type a,@function; .size a,4
.set e,a+1
## distance to a mergeable string
.section .strings,"aMS",@progbits,1
a: .string "a"
b: .string "b"
.data
.long a-., b-.
## branches from 32-bit code in a 64-bit object: x86_64
.code32; call f; jmp g; .code64; call f; jmp g
