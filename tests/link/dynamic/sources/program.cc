// Prints "ok" and nothing else if it was linked well with library.cc.
#include <iostream>
#include <memory>
#include <thread>
#include "shapes.hh"

static bool catches() {
    try {
        fail_through([] { throw 7; });
    } catch (const Fault &fault) {
        greeting = "changed";
        return fault.what() == std::string("hello7");
    }
    return false;
}

int main() {
    bool is_well = catches();
    std::thread([&] { is_well &= catches(); }).join();
    is_well &= !!dynamic_cast<Polygon<4> *>(std::unique_ptr<Shape>(make_square()).get());
    std::cout << (is_well && tally() == 3 ? "ok" : "wrong") << std::endl;
}
