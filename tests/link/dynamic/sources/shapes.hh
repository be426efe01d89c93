// What library.cc offers to program.cc.
#include <stdexcept>
#include <string>

struct Fault : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Shape {
    virtual ~Shape();
    virtual int sides() const = 0;
};

template <int N> struct Polygon : Shape {
    int sides() const override { return N; }
};

inline int &tally() {
    static int count;
    return count;
}

extern thread_local std::string greeting;
Shape *make_square();
void fail_through(void (*inner)());
