// SVG documents. touchup.h describes the fields.

#pragma once

#include <map>

#include "scene.hpp"

namespace touchup {

using SvgInfo = TouchupSvgInfo;

// An empty string, and a size of 0, stand for the default.
struct SvgOptions {
    double width = 0;
    double height = 0;
    std::string resource_dir{};
    std::vector<std::string> font_dirs{};
    bool system_fonts = true;
    // What `prefers-color-scheme` is.
    bool prefers_dark = false;
    // Such as {{"serif", "Noto Serif"}}.
    std::map<std::string, std::string> families{};
    std::string default_family{};
    std::string languages{};
};

// An SVG that has been read: its drawing, its size and its warnings.
class Svg : public Owner<TouchupSvg, touchup_svg_destroy> {
  public:
    using Owner::Owner;

    // It reads no file unless `options` name a folder.
    static Result<Svg> from_bytes(Bytes bytes, const SvgOptions &options = {}) {
        return read(options, touchup_svg_create, bytes.data(), bytes.size());
    }

    // It reads images only inside its own folder, or the one that `options` name.
    static Result<Svg> from_file(const std::string &file_name, const SvgOptions &options = {}) {
        TOUCHUP_TRY(detail::check_no_nul(file_name, "file_name"));
        return read(options, touchup_svg_create_from_file, file_name.c_str());
    }

    Result<Scene> scene() const {
        return detail::create<Scene>(touchup_scene_create_from_svg, handle_);
    }

    Result<SvgInfo> info() const {
        return detail::report<SvgInfo>(touchup_svg_get_info, handle_);
    }

    // What is left out, or drawn otherwise than the document asks.
    Result<std::vector<std::string>> warnings() const {
        return detail::list_strings(touchup_svg_get_warnings, handle_);
    }

  private:
    static Result<TouchupSvgFamily> family_to_c(const std::string &generic, const std::string &family) {
        TouchupSvgFamily c = {};
        TOUCHUP_TRY(detail::check_no_nul(generic + family, "families"));
        c.generic = generic.c_str(), c.family = family.c_str();
        return c;
    }

    template <class Function, class... Arguments>
    static Result<Svg> read(const SvgOptions &options, Function function, Arguments... arguments) {
        TouchupSvgOptions c = TOUCHUP_SVG_OPTIONS_INIT;
        TOUCHUP_TRY(detail::check_no_nul(options.resource_dir, "resource_dir"));
        TOUCHUP_TRY(detail::check_no_nul(options.default_family, "default_family"));
        TOUCHUP_TRY(detail::check_no_nul(options.languages, "languages"));
        std::vector<const char *> font_dirs;
        for (const std::string &path : options.font_dirs) {
            TOUCHUP_TRY(detail::check_no_nul(path, "font_dirs"));
            font_dirs.push_back(path.c_str());
        }
        std::vector<TouchupSvgFamily> families;
        for (const auto &[generic, family] : options.families) {
            const auto pair = family_to_c(generic, family);
            TOUCHUP_TRY(pair);
            families.push_back(*pair);
        }
        const auto or_null = [](const std::string &text) { return text.empty() ? nullptr : text.c_str(); };
        c.width = options.width, c.height = options.height;
        c.resource_dir = or_null(options.resource_dir);
        c.font_dirs = font_dirs.data(), c.font_dir_count = font_dirs.size();
        c.families = families.data(), c.family_count = families.size();
        c.default_family = or_null(options.default_family);
        c.languages = or_null(options.languages);
        c.system_fonts = options.system_fonts;
        c.prefers_dark = options.prefers_dark;
        return detail::create<Svg>(function, arguments..., &c);
    }
};

} // namespace touchup
