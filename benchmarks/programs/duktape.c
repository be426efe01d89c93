#include "duktape.h"
#include "workload.h"

static const char script[] =
    "(function (n) {"
    "  function fib(k) { return k < 2 ? k : fib(k - 1) + fib(k - 2); }"
    "  var sum = 0;"
    "  for (var round = 0; round < n; round++) {"
    "    var list = [], counts = {};"
    "    for (var i = 0; i < 500; i++) list.push({key: (i * 7919 + round) % 1009, name: 'n' + i % 50});"
    "    list.sort(function (a, b) { return a.key - b.key; });"
    "    for (i = 0; i < 500; i++) counts[list[i].name] = (counts[list[i].name] | 0) + 1;"
    "    for (i = 0; i < 8000; i++) sum = (sum * 3 + (i ^ i >> 3)) & 0xffffff;"
    "    sum += fib(16) + JSON.parse(JSON.stringify(counts)).n7;"
    "    sum += Object.keys(counts).join().replace(/n(\\d)/g, '$1').length;"
    "  }"
    "  return sum;"
    "})";

static void work(int amount) {
    duk_context *context = duk_create_heap_default();
    duk_eval_string(context, script);
    duk_push_int(context, amount);
    duk_call(context, 1);
    note(duk_get_uint(context, -1));
}
