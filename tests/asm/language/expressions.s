## precedence
.data
.byte 1+2<<1, 1|2+1, 1==1+0, 1+1==2, 2&3*2, -8>>60, 1<2&&1, 1||0&&0, 5!3, 5!!3, !0, !5, !!7
.byte -7/2, -7%2, 7%-2, 1 < < 2, 3==3<4, 1<>2, 1!=1, 2>=2, 2<=1, -1>0, 8-2-1, 64/4/2, 1^3&2, ~1+1
.quad 1<<63, 0x7fffffffffffffff+1, 0xffffffffffffffff/2, -1>>1, 0x8000000000000000<0, - -1, +-1
## numbers
.data
.long 10, 0x1F, 0X1f, 0b11, 0B1, 017, 0, 00, 10L, 1U, 1ULL, 0xffUL, 0x1b, 0x1f, 4294967295, -2147483648
.quad 18446744073709551615, 01777777777777777777777
## characters
.data
.byte 'a, 'b', '\n, '\n', '\'', '\\, '#, ';, '", '\0', ' ', '\t, '\v, 'a'+1, ',', ':', '/', '*'
## wide numbers
.data
.octa -1, 0xffffffffffffffff, -0x10000000000000000, 0x1_0_0_2, 1<<63, 0x0123456789abcdef0123456789abcdef
.octa 340282366920938463463374607431768211455, 0
## leb128: x86_64 i386
.data
.uleb128 -1, 0x1ffffffffffffffff, 0, 127, 128, 624485
.sleb128 0xffffffffffffffff, -1, 63, 64, -64, -65
## cut values
.data
.byte 256, -129, -255, -256
.short 0x12345
.long 0x123456789
.byte 1/0, 1<<64, 1,,2
.quad 0x1ffffffffffffffff
## forward references
.data
.long a*2, (b-c)/2, d, b-c+e, (b-c)+(b-c), -(b-c), (b-c)<<a, b>c, b==c, ~a, (b-c)&&a
c: .skip 6
b: a = 3
d = e+a
e = f*2
f = 4
## differences
.data
a: .long 1
b: .balign 16
c: .long b-a, c-a, c-., d-c, .-a, (c-a)*2, c+(b-a), c+(d-c), x+(d-a), d-a+x, a-b+c
d: .long .-., a-a
.skip 1000
e: .if e-d == 1008
.byte 1
.endif
.rept (e-d)/500
.byte 2
.endr
## dot in lists
.data
.long ., ., .+4
.byte 1f-., 1f-.
1:
## numeric labels
.data
1: .long 1b, 1f, 2f
2: 1: .long 1b, 2b, 01f
0: .long 0b, 0f
0: 1: 100: .long 100b
## leb128 of differences: x86_64 i386
.data
a: .uleb128 b-a, c-a
.sleb128 a-b, a-c
.skip 120
b: .skip 20000
c: .uleb128 c-a, later
later = 300
## comments
/* leading */ .data # trailing ; .byte 9
.byte 1; .byte 2;; .byte 3 /* ; .byte 9 */ ; .byte 4
/* several
   .byte 9
   lines */ .byte 5
.ascii "/* # ; */" # /* not a comment's start
.byte 6 /* it's "odd */
.byte '#', 7 /**/
#NO_APP
# 12 "other.c" 1
# a comment's "quote
.byte 8
# 0 "" 2
## section_operators
.data
.long .sizeof.(.text), .startof. ( .data )+1, .SIZEOF.(other)
