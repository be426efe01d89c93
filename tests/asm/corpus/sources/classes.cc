// Groups, exception tables, guards and thread-local objects, with no library header.
struct Error { int code; virtual ~Error() {} };
struct Overflow : Error {};
void note(const char *, long);

struct Guard {
    const char *name;
    explicit Guard(const char *name) : name(name) { note(name, 0); }
    ~Guard() { note(name, 1); }
};

struct Shape { virtual double area() const = 0; virtual ~Shape() {} };
struct Named : virtual Shape { virtual const char *name() const { return "shape"; } };
struct Solid : virtual Shape { virtual double depth() const { return 1; } };
struct Box : Named, Solid {
    double side = 2;
    double area() const override { return side * side * depth(); }
};

template <typename T, int size> class Stack {
    T items[size];
    int used = 0;

public:
    static inline int pushes;
    void push(T item) {
        static Guard once("first push");
        if (used == size)
            throw Overflow();
        items[used++] = item;
        pushes++;
    }
    template <typename F> T fold(F step) const {
        T total = 0;
        for (int i = 0; i < used; i++)
            total = step(total, items[i]);
        return total;
    }
};

thread_local Guard per_thread("thread");
inline thread_local int depth;
Guard global("global");

template <typename T> T sum(int n) {
    Guard guard(__PRETTY_FUNCTION__);
    Stack<T, 8> stack;
    try {
        while (n--)
            stack.push(n + depth++);
    } catch (const Overflow &) {
        note(per_thread.name, n);
    } catch (const Error &error) {
        note("error", error.code);
        throw;
    } catch (...) {
        return 0;
    }
    return stack.fold([n](T a, T b) { return a * n + b; });
}

Shape *make() { return new Box; }
double total(int n) noexcept { return sum<char>(n) + sum<long long>(n) + sum<float>(n); }
