// A large header-only library: thousands of groups and exception tables.
#include <nlohmann/json.hpp>

std::string renumber(const std::string &text) {
    auto document = nlohmann::json::parse(text);
    document["serial"] = document.value("serial", 0) + 1;
    return document.dump(2);
}
