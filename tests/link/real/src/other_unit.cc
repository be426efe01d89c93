#include "shared.h"

int unused(int value) { return checked<long>(value) + std::string("never called").size(); }

int other_unit(int value)
{
    std::map<std::string, int> seen{{"a shared ending", calls()}};
    return checked(value) + seen.size();
}
