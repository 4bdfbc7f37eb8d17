// RmlUi from start to shutdown, with one context, a clock that stands still, and a log that can be read.
// Make one at a time: RmlUi's cache of box shadows cannot serve two render interfaces.
#pragma once

#include "backend.hpp"

#include <RmlUi/Core.h>
#include <vector>

class Session : private Rml::SystemInterface {
  public:
    // Paths that start with a slash are taken from `root`, as RmlUi's samples expect.
    Session(Backend &drawn_by, const std::vector<std::string> &fonts, std::string root = "");
    ~Session() override;

    // Each shows the document.
    Rml::ElementDocument &load(const std::string &file_name);
    Rml::ElementDocument &parse(const std::string &rml);

    // Advances the clock, in steps that RmlUi's animations do not cut short.
    void wait(double seconds);
    // Updates and draws.
    void draw();

    Rml::Context *context = nullptr;
    // Warnings and errors.
    std::vector<std::string> log;

  private:
    double GetElapsedTime() override;
    bool LogMessage(Rml::Log::Type type, const Rml::String &message) override;
    void JoinPath(Rml::String &joined, const Rml::String &document, const Rml::String &path) override;

    Backend &backend;
    std::string folder;
    double time = 0;
};

// Throws if there is none.
Rml::Element &by_id(Rml::ElementDocument &document, const std::string &id);
