// The standard library's templates.
#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

std::vector<std::string> commonest(const std::vector<std::string> &words, std::size_t count) {
    std::map<std::string, int> seen;
    for (const auto &word : words)
        seen[word]++;
    std::vector<std::string> ranked;
    for (const auto &entry : seen)
        ranked.push_back(entry.first);
    if (ranked.size() < count)
        throw std::out_of_range("only " + std::to_string(ranked.size()) + " words");
    std::sort(ranked.begin(), ranked.end(), [&](auto &a, auto &b) { return seen[a] > seen[b]; });
    ranked.resize(count);
    return ranked;
}

std::function<double(double)> accumulator() {
    auto total = std::make_shared<double>();
    return [total](double x) { return *total += x; };
}
