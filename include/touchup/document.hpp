// Scenes as PDF and SVG.

#pragma once

#include "scene.hpp"

namespace touchup {

// A part of a page that became an image.
struct Rasterized {
    // In the scene's coordinates.
    Bounds bounds;
    // Counting from 0.
    std::uint32_t page;
    RasterCause cause;

    static Rasterized from_c(const TouchupRasterized &c) noexcept {
        return {c.bounds, c.page, RasterCause{c.cause}};
    }
};

// A PDF or an SVG that has been written. A page has its scene's size, or else its bounds.
class Document : public Owner<TouchupDocument, touchup_document_destroy> {
  public:
    using Owner::Owner;

    static Result<Document> pdf(Span<const Scene> pages, const DocumentOptions &options = {}) {
        std::vector<TouchupScene> handles;
        for (const Scene &page : pages) handles.push_back(page.handle());
        const auto c = options.to_c();
        return detail::create<Document>(touchup_document_create_pdf, handles.data(), handles.size(), &c);
    }

    static Result<Document> pdf(const Scene &page, const DocumentOptions &options = {}) {
        return pdf(Span<const Scene>(&page, 1), options);
    }

    static Result<Document> svg(const Scene &scene, const DocumentOptions &options = {}) {
        const auto c = options.to_c();
        return detail::create<Document>(touchup_document_create_svg, scene.handle(), &c);
    }

    // Those of its file.
    Result<std::vector<std::uint8_t>> bytes() const {
        return detail::list<std::uint8_t>(touchup_document_get_bytes, handle_);
    }

    // If it fails, a file that was there is left as it was.
    Result<> save(const std::string &file_name) const {
        TOUCHUP_TRY(detail::check_no_nul(file_name, "file_name"));
        return touchup_document_save(handle_, file_name.c_str());
    }

    // What the format could not express.
    Result<std::vector<Rasterized>> rasterized() const {
        return detail::list_as<TouchupRasterized>(Rasterized::from_c, touchup_document_get_rasterized, handle_);
    }
};

} // namespace touchup
