// A program that needs no library: templates, lambdas, virtual functions and operators.
extern "C" {
#include "queue.h"
}

namespace shop {
namespace {
int hidden(int value) { return value ^ 5; }
}

struct Priced {
    virtual int price() const { return 1; }
    static int made;
    static constexpr long limit = -40;
};
int Priced::made = 3;

template <typename Item, int size> class Shelf : public Priced {
    Item items[size];

public:
    explicit Shelf(Item first) { items[0] = first, made++; }
    Item &operator[](int at) { return items[at & (size - 1)]; }
    int price() const override;
    template <typename... Rest> void put(Rest... rest) { ((push(&waiting, rest)), ...); }
    queue waiting;
};

template <typename Item, int size> int Shelf<Item, size>::price() const {
    int total = 0;
    for (const Item &item : items)
        total += hidden(item);
    return total;
}

enum class Size : unsigned char { small, large };
__attribute__((noinline)) int ask(const Priced &thing, int (Priced::*how)() const, Size size) {
    return size == Size::large ? (thing.*how)() : Priced::limit;
}
}

using namespace shop;

extern "C" int start(int count) {
    Shelf<short, 4> shelf(count);
    Shelf<int, 8> other(2);
    auto stock = [&](int at) { shelf[at] = other[at] = hidden(at); };
    for (int at = 0; at < count; at++)
        stock(at);
    shelf.put(1, count, 3);
    if (count == 77)
        give_up(count);
    int asked = ask(shelf, &Priced::price, Size(count & 1)) + ask(other, &Priced::price, Size::large);
    return asked + drain(&shelf.waiting, [](int value) { return value + Priced::made; });
}
