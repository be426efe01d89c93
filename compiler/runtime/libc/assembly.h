/* For the library's assembly files. */
#define FUNCTION(name) .globl name; .type name, @function; name:
#define END(name) .size name, . - name

    .section .note.GNU-stack, "", @progbits
    .text
