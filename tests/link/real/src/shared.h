// Both units instantiate these, so that the linker meets each group twice.
#include <map>
#include <stdexcept>
#include <string>

template <class T> __attribute__((noinline)) T checked(T value)
{
    if (value < 0)
        throw std::range_error("negative " + std::to_string(value));
    return value * 2;  // The debugger stops here.
}

inline int &calls()
{
    static thread_local int count;
    return ++count, count;
}

int other_unit(int value);
