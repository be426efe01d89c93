#include <iostream>
#include <sstream>
#include <thread>

#include "shared.h"

static std::string greeting = "constructed";

static void attempt(int value)
{
    try {
        std::cout << other_unit(value) + checked(value) << " ending\n";
    } catch (const std::exception &error) {
        std::ostringstream text;
        text << error.what() << ' ' << calls() << ' ' << 1.5;
        std::cout << text.str() << '\n';
    }
}

int main()
{
    attempt(3);
    attempt(-1);
    std::thread(attempt, -2).join();
    std::wcout.flush();
    std::cout << greeting << ' ' << std::wstring(L"wide ending").find(L"ending") << '\n';
}
