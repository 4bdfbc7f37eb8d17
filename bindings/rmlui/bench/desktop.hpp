// A game's screen of 1920 x 1080: twelve windows over a wallpaper.
#pragma once

#include <session.hpp>

enum class Change {
    // One counter.
    OneWidget,
    // Each window, in a direction of its own.
    EverythingMoves,
    // Every number, bar and slot.
    AllContent,
};

struct Style {
    // Round corners, box shadows and gradients.
    bool is_rich = true;
    // A backdrop blur behind three of the windows.
    bool has_glass = false;
};

class Desktop {
  public:
    Desktop(Session &session, Style style);
    // What it shows afterwards depends only on the arguments.
    void advance(Change change, int frame);

  private:
    std::vector<Rml::ElementDocument *> windows;
    Rml::ElementList numbers;
    Rml::ElementList bars;
    Rml::ElementList slots;
};
