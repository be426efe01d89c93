"""The names of the system control registers, from release 2 of MIPS32 and MIPS64 on."""

# For each register, the names of its selections from 0 up.
_NAMES = {
    0: "index mvpcontrol mvpconf0 mvpconf1",
    1: "random vpecontrol vpeconf0 vpeconf1 yqmask vpeschedule vpeschefback",
    2: "entrylo0 tcstatus tcbind tcrestart tchalt tccontext tcschedule tcschefback",
    3: "entrylo1",
    4: "context contextconfig",
    5: "pagemask pagegrain",
    6: "wired srsconf0 srsconf1 srsconf2 srsconf3 srsconf4",
    7: "hwrena",
    8: "badvaddr",
    9: "count",
    10: "entryhi",
    11: "compare",
    12: "status intctl srsctl srsmap",
    13: "cause",
    14: "epc",
    15: "prid ebase",
    16: "config config1 config2 config3",
    17: "lladdr",
    18: "watchlo",
    19: "watchhi",
    20: "xcontext",
    23: "debug tracecontrol tracecontrol2 usertracedata tracebpc",
    24: "depc",
    25: "perfcnt",
    26: "errctl",
    27: "cacheerr",
    28: "taglo datalo taglo1 datalo1 taglo2 datalo2 taglo3 datalo3",
    29: "taghi datahi taghi1 datahi1 taghi2 datahi2 taghi3 datahi3",
    30: "errorepc",
    31: "desave",
}
# How many selections of these registers go by the first one's name and a number.
_NUMBERED = {18: 8, 19: 8, 25: 8, 27: 4}


def control_register(number: int, selection: int) -> str | None:
    names = _NAMES.get(number, "").split()
    if selection < len(names):
        return f"c0_{names[selection]}"
    return f"c0_{names[0]},{selection}" if selection < _NUMBERED.get(number, 0) else None
