#include "shapes.hh"

thread_local std::string greeting = "hello";

Shape::~Shape() { tally()++; }
Shape *make_square() { return new Polygon<4>; }

void fail_through(void (*inner)()) {
    Polygon<3> unwound;
    try {
        inner();
    } catch (int number) {
        throw Fault(greeting + std::to_string(number));
    }
}
