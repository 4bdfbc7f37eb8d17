// Textures from files, and from the host.

#include "calls.hpp"
#include "tests.hpp"

namespace {

using Bytes = std::vector<uint8_t>;

Bytes tga(uint8_t type, uint8_t bits, uint8_t descriptor, const Bytes &data) {
    // 2 x 2, with a name of one byte.
    Bytes file = {1, 0, type, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, bits, descriptor, 'x'};
    for (uint8_t byte : data) file.push_back(byte);
    return file;
}

std::string write_file(const Setting &setting, const Bytes &bytes) {
    const std::string name = setting.folder + "/image";
    check(touchup_file_write(name.c_str(), bytes.data(), bytes.size()));
    return name;
}

std::vector<uint32_t> show_file(OnTouchup &backend, const std::string &name) {
    Pen pen(backend.ui);
    Rml::Vector2i size;
    const auto texture = pen.keep(backend.ui.LoadTexture(size, name));
    require(texture && size == Rml::Vector2i(2, 2), "the image is not read");
    backend.draw([&] { backend.ui.RenderGeometry(pen.quad({2, 2}), {0, 0}, texture); });
    const peers::Picture picture = backend.read();
    return {pixel(picture, 0, 0), pixel(picture, 1, 0), pixel(picture, 0, 1), pixel(picture, 1, 1)};
}

} // namespace

void image_files_are_read(const Setting &setting) {
    OnTouchup backend(setting.cpu, {2, 2});
    Session session(backend, {});
    const auto expect = [&](const Bytes &file, const std::vector<uint32_t> &pixels, const char *what) {
        require(show_file(backend, write_file(setting, file)) == pixels, what);
    };
    const Bytes plain = {0, 0, 255, 0, 255, 0, 255, 0, 0, 9, 9, 9};
    expect(tga(2, 24, 32, plain), {0xff0000ff, 0x00ff00ff, 0x0000ffff, 0x090909ff}, "a TGA from the top left");
    expect(tga(2, 24, 16, plain), {0x090909ff, 0x0000ffff, 0x00ff00ff, 0xff0000ff}, "a TGA from the bottom right");
    const std::vector<uint32_t> translucent = {0x80000080, 0x0000ffff, 0x80000080, 0x80000080};
    expect(tga(10, 32, 8, {130, 0, 0, 255, 128, 0, 255, 0, 0, 255}), translucent, "a packed TGA with alpha");

    const std::string png = setting.folder + "/image.png";
    check(touchup_target_save_png(backend.target, png.c_str()));
    require(show_file(backend, png) == translucent, "a PNG");
}

void bad_image_files_are_logged(const Setting &setting) {
    OnTouchup backend(setting.cpu, {2, 2});
    Session session(backend, {});
    std::vector<Bytes> files = {{1, 2, 3}, Bytes(40, 'x'), Bytes(40, 0), tga(2, 16, 0, Bytes(8)), tga(1, 24, 0, {})};
    for (size_t size = 0; size < 12; size++) files.push_back(tga(2, 24, 0, Bytes(size)));
    for (size_t size = 0; size < 16; size++) files.push_back(tga(10, 24, 0, Bytes(size)));
    Bytes &huge = files.emplace_back(tga(10, 24, 0, {255, 1, 2, 3}));
    std::fill_n(&huge[12], 4, 255);
    for (const Bytes &file : files) {
        Rml::Vector2i size;
        session.log.clear();
        require(!backend.ui.LoadTexture(size, write_file(setting, file)), "a bad file gives a texture");
        require(session.log.size() == 1, "a bad file is not logged");
    }
    Rml::Vector2i size;
    require(!backend.ui.LoadTexture(size, setting.folder + "/absent"), "a missing file gives a texture");
    backend.draw([] {});
}

void an_adopted_image_stays_live(const Setting &setting) {
    OnTouchup backend(setting.cpu, {40, 40});
    uint8_t rgba[] = {255, 0, 0, 255};
    TouchupImageData data = TOUCHUP_IMAGE_DATA_INIT;
    data.pixels = rgba;
    data.length = sizeof rgba;
    TouchupImage image;
    check(touchup_image_create(1, 1, &data, &image));

    Pen pen(backend.ui);
    const auto texture = pen.keep(backend.ui.AdoptImage(image));
    const auto square = pen.quad({10, 10});
    const auto show = [&] { backend.ui.RenderGeometry(square, {5, 5}, texture); };
    backend.draw(show);
    rgba[1] = 255;
    check(touchup_image_update(image, nullptr, &data));
    backend.draw(show);
    require(pixel(backend.read(), 9, 9) == 0xffff00ff, "the update does not show");
    require(backend.damage() <= 12 * 12, "the update damages more than the image");
}
