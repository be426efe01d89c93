#include "lauxlib.h"
#include "lualib.h"
#include "workload.h"

static const char script[] =
    "local function fib(k) if k < 2 then return k end return fib(k - 1) + fib(k - 2) end\n"
    "local sum = 0\n"
    "for round = 1, ... do\n"
    "  local list, counts, names, x = {}, {}, {}, 0.5\n"
    "  for i = 1, 500 do list[i] = {key = (i * 7919 + round) % 1009, name = 'n' .. i % 50} end\n"
    "  table.sort(list, function (a, b) return a.key < b.key end)\n"
    "  for i, each in ipairs(list) do\n"
    "    counts[each.name], names[i] = (counts[each.name] or 0) + 1, each.name\n"
    "  end\n"
    "  for i = 1, 8000 do sum = (sum * 3 + (i ~ i >> 3)) & 0xffffff; x = x * 0.5 + i end\n"
    "  sum = sum + fib(18) + counts.n7 + #table.concat(names, ','):gsub('n(%d)', '%1') + x // 1\n"
    "end\n"
    "return sum";

static void work(int amount) {
    lua_State *state = luaL_newstate();
    luaL_openlibs(state);
    check(luaL_loadstring(state, script) == LUA_OK);
    lua_pushinteger(state, amount);
    lua_call(state, 1, 1);
    note(lua_tointeger(state, -1));
}
