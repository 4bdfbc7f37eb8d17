#include "Textures.h"

#include <RmlUi/Core/Core.h>
#include <RmlUi/Core/FileInterface.h>
#include <algorithm>
#include <vector>

namespace RmlTouchup {
namespace {

using Bytes = Rml::Span<const Rml::byte>;

constexpr size_t TgaHeaderSize = 18;
constexpr Rml::byte TgaPlain = 2;
constexpr Rml::byte TgaPacked = 10;

// A TGA has no signature. But its second byte is 0 or 1, and that of the other formats is neither.
bool IsTga(Bytes file) {
    return file.size() >= TgaHeaderSize && file[1] <= 1;
}

void AppendPremultiplied(std::vector<Rml::byte> &rgba, const Rml::byte *bgra, bool has_alpha) {
    const int alpha = has_alpha ? bgra[3] : 255;
    for (int channel : {2, 1, 0}) rgba.push_back(Rml::byte((bgra[channel] * alpha + 127) / 255));
    rgba.push_back(Rml::byte(alpha));
}

// In the file's order. The list is short if the file is, so a false size allocates nothing.
std::vector<Rml::byte> ReadTgaPixels(Bytes file, size_t count, size_t pixel_size) {
    std::vector<Rml::byte> rgba;
    size_t at = TgaHeaderSize + file[0];
    size_t left_in_packet = file[2] == TgaPlain ? count : 0;
    bool repeats = false;
    for (size_t done = 0; done < count && at < file.size(); done++) {
        if (left_in_packet == 0) {
            repeats = file[at] >= 128;
            left_in_packet = file[at++] % 128 + 1u;
        }
        if (at + pixel_size > file.size()) break;
        AppendPremultiplied(rgba, &file[at], pixel_size == 4);
        left_in_packet--;
        if (!repeats || left_in_packet == 0) at += pixel_size;
    }
    return rgba;
}

// Returns what is wrong, or null.
const char *DecodeTga(Bytes file, Image &image) {
    const bool is_true_color = file[1] == 0 && (file[2] == TgaPlain || file[2] == TgaPacked);
    if (!is_true_color || (file[16] != 24 && file[16] != 32)) return "a TGA must have 24 or 32 bits and no palette";
    const Rml::Vector2i size = {file[12] + 256 * file[13], file[14] + 256 * file[15]};
    const size_t width = size_t(size.x);
    const size_t height = size_t(size.y);
    const std::vector<Rml::byte> stored = ReadTgaPixels(file, width * height, file[16] / 8u);
    if (stored.size() / 4 != width * height) return "the TGA is cut off";

    const bool starts_right = (file[17] & 16) != 0;
    const bool starts_top = (file[17] & 32) != 0;
    std::vector<Rml::byte> upright(stored.size());
    for (size_t y = 0; y < height; y++) {
        const size_t row = (starts_top ? y : height - 1 - y) * width;
        for (size_t x = 0; x < width; x++) {
            const size_t from = row + (starts_right ? width - 1 - x : x);
            std::copy_n(&stored[4 * from], 4, &upright[4 * (y * width + x)]);
        }
    }
    const TouchupStatus status = CreateImage({upright.data(), upright.size()}, size, image);
    return status == TOUCHUP_STATUS_OK ? nullptr : touchup_last_error();
}

const char *Decode(Bytes file, Image &image) {
    if (IsTga(file)) return DecodeTga(file, image);
    const TouchupStatus status = touchup_image_create_from_encoded(file.data(), file.size(), image.Out());
    return status == TOUCHUP_STATUS_OK ? nullptr : touchup_last_error();
}

} // namespace

TouchupStatus CreateImage(Bytes pixels, Rml::Vector2i size, Image &image) {
    TouchupImageData data = TOUCHUP_IMAGE_DATA_INIT;
    data.pixels = pixels.data();
    data.length = pixels.size();
    data.alpha = TOUCHUP_ALPHA_MODE_PREMULTIPLIED;
    return touchup_image_create(uint32_t(size.x), uint32_t(size.y), &data, image.Out());
}

Image ReadImage(const Rml::String &file_name) {
    Image image;
    Rml::String file;
    // RmlUi itself logs a file that is missing.
    if (!Rml::GetFileInterface()->LoadFile(file_name, file)) return image;
    if (const char *fault = Decode({reinterpret_cast<const Rml::byte *>(file.data()), file.size()}, image))
        Rml::Log::Message(Rml::Log::LT_ERROR, "Touchup cannot read '%s': %s", file_name.c_str(), fault);
    return image;
}

void Recorded::Retire() {
    if (drawing) drawing->is_retired = true;
    drawing = nullptr;
}

void Texture::AddUser(const std::shared_ptr<Recorded> &user) const {
    // A font's texture outlives any number of texts.
    if (users.size() == users.capacity()) {
        const auto is_gone = [](const std::weak_ptr<Recorded> &each) { return each.expired(); };
        users.erase(std::remove_if(users.begin(), users.end(), is_gone), users.end());
        users.reserve(2 * users.size());
    }
    users.push_back(user);
}

Texture::~Texture() {
    for (const auto &each : users) {
        if (const auto user = each.lock()) user->Retire();
    }
}

} // namespace RmlTouchup
