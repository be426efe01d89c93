#include <stdio.h>
#include "duktape.h"

static const char script[] =
    "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }"
    "var caught; try { null.x; } catch (e) { caught = e.name; }"
    "JSON.stringify([fib(15), caught, 'a-b-c'.replace(/-(.)/g, '+$1'), Math.sqrt(2).toFixed(5),"
    "                [3, 1, 2].sort(), new Date(0).toISOString()])";

int main(void)
{
    duk_context *context = duk_create_heap_default();
    int status = duk_peval_string(context, script);
    puts(duk_safe_to_string(context, -1));
    duk_destroy_heap(context);
    return status;
}
