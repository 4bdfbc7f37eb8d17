// The documents of RmlUi's source that the comparison draws.
#pragma once

#include <session.hpp>

struct Sample {
    std::string name;
    // Loads it from RmlUi's source folder, and brings it to the state that is compared.
    std::function<void(Session &session, const std::string &source)> open;
};

std::vector<Sample> all_samples();
std::vector<std::string> sample_fonts(const std::string &source);
