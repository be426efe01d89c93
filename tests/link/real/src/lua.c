#include <lua5.4/lauxlib.h>
#include <lua5.4/lualib.h>

int main(void)
{
    lua_State *state = luaL_newstate();
    luaL_openlibs(state);
    return luaL_dostring(state, "local next = coroutine.wrap(function() coroutine.yield(2^10) end)"
                                "print(next(), ('lua'):upper(), pcall(error, 'caught'))");
}
