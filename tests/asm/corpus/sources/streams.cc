// Streams, threads, variants and random numbers.
#include <future>
#include <iomanip>
#include <random>
#include <sstream>
#include <unordered_map>
#include <variant>

using Value = std::variant<long, double, std::string>;

std::string describe(const std::unordered_map<std::string, Value> &values) {
    std::ostringstream out;
    for (const auto &[key, value] : values)
        std::visit([&, name = key](const auto &v) { out << std::quoted(name) << v; }, value);
    return out.str();
}

double draw(unsigned seed) {
    thread_local std::mt19937_64 engine(seed);
    return std::async([] { return std::normal_distribution<>()(engine); }).get();
}
