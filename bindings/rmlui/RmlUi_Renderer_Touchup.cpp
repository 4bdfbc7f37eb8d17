// RmlUi's calls become items in layers. At the end of a frame, the base layer's items update a canvas.

#include "RmlUi_Renderer_Touchup.h"

#include "RmlUi_Touchup/Chunks.h"
#include "RmlUi_Touchup/Filters.h"
#include "RmlUi_Touchup/Geometry.h"
#include "RmlUi_Touchup/Layers.h"

#include <RmlUi/Core/Dictionary.h>
#include <RmlUi/Core/Log.h>
#include <algorithm>

using namespace RmlTouchup;

namespace {

using SharedFilter = std::shared_ptr<const Filter>;

template <class Object> Object *FromHandle(uintptr_t handle) {
    return reinterpret_cast<Object *>(handle);
}

template <class Object> uintptr_t ToHandle(Object object) {
    return reinterpret_cast<uintptr_t>(new Object(std::move(object)));
}

// Keeps x, y and w. RmlUi has no depth test, and its geometry lies at z = 0.
Matrix Flatten(const Rml::Matrix4f &transform) {
    const int kept[] = {0, 1, 3};
    Matrix matrix;
    for (int row = 0; row < 3; row++) {
        const Rml::Vector4f values = transform.GetRow(kept[row]);
        for (int column = 0; column < 3; column++) matrix.at[3 * row + column] = values[kept[column]];
    }
    return matrix;
}

bool IsOverlay(TouchupTarget target) {
    TouchupTargetInfo info;
    return touchup_target_get_info(target, &info, sizeof info) == TOUCHUP_STATUS_OK &&
           info.kind == TOUCHUP_TARGET_KIND_VULKAN_OVERLAY;
}

} // namespace

struct RenderInterface_Touchup::Data {
    explicit Data(TouchupRenderer borrowed) : renderer(borrowed), chunks(errors, borrowed) {}

    Rml::Rectanglei Area() const {
        return has_scissor ? scissor : Rml::Rectanglei::FromSize(viewport);
    }

    const std::shared_ptr<const State> &CurrentState() {
        if (state) return state;
        State made;
        made.has_scissor = has_scissor;
        made.scissor = Area();
        if (has_masks) made.masks = masks;
        // A translation goes into each item's position, where a change only moves a chunk.
        if (!transform.IsTranslation()) made.transform = transform;
        return state = std::make_shared<State>(std::move(made));
    }

    void Draw(Geometry &geometry, Rml::Vector2f translation, const Texture *texture, const Gradient *gradient) {
        if (IsEmpty(Area())) return;
        Item item;
        item.position = {translation.x, translation.y};
        const bool is_moved = transform.IsTranslation();
        if (is_moved) item.position = item.position + Point{transform.at[2], transform.at[5]};

        // Text has its smooth edges in its texture.
        const bool is_on_grid = is_moved && geometry.IsOnGrid() && item.position == item.position.Floor();
        const bool is_smooth = antialiasing && !is_on_grid && !(texture && texture->is_generated);
        item.drawing = geometry.GetDrawing(errors, paints, {texture, gradient, is_smooth});
        if (!item.drawing) return;
        item.state = CurrentState();
        layers.Top().push_back(std::move(item));
    }

    Rml::TextureHandle AddTexture(Image image, bool is_generated) {
        return image ? reinterpret_cast<uintptr_t>(new Texture{NewId(), std::move(image), is_generated}) : 0;
    }

    TouchupRenderer renderer;
    Errors errors;
    Chunks chunks;
    Paints paints;
    Layers layers;

    Rml::Vector2i viewport = {1, 1};
    TouchupColor background = {0, 0, 0, 0};
    bool antialiasing = true;
    bool is_blur_exact = false;

    bool has_scissor = false;
    Rml::Rectanglei scissor;
    bool has_masks = false;
    std::vector<ClipMask> masks;
    Matrix transform;
    // Those five as items share them, or null after a change.
    std::shared_ptr<const State> state;
};

RenderInterface_Touchup::RenderInterface_Touchup(TouchupRenderer renderer) : data(Rml::MakeUnique<Data>(renderer)) {}

RenderInterface_Touchup::~RenderInterface_Touchup() = default;

RenderInterface_Touchup::operator bool() const {
    return data->chunks.View().id != 0;
}

void RenderInterface_Touchup::SetViewport(int width, int height) {
    // A minimised window has no size.
    const Rml::Vector2i size = {std::max(width, 1), std::max(height, 1)};
    if (size == data->viewport) return;
    if (!data->errors.Check(touchup_view_resize(data->chunks.View(), uint32_t(size.x), uint32_t(size.y)))) return;
    data->viewport = size;
    data->state = nullptr;
}

void RenderInterface_Touchup::SetBackground(TouchupColor color) {
    if (data->errors.Check(touchup_view_set_background(data->chunks.View(), color))) data->background = color;
}

void RenderInterface_Touchup::SetAntialiasing(bool enable) {
    data->antialiasing = enable;
}

void RenderInterface_Touchup::SetExactBlur(bool enable) {
    data->is_blur_exact = enable;
}

void RenderInterface_Touchup::BeginFrame() {
    data->layers.Reset();
    data->has_scissor = false;
    data->has_masks = false;
    data->masks.clear();
    SetTransform(nullptr);
}

TouchupStatus RenderInterface_Touchup::EndFrame(TouchupTarget target, const TouchupRenderOptions *options,
                                                TouchupFrame frame) {
    if (data->layers.Count() > 1) data->errors.Report(TOUCHUP_STATUS_INVALID_ARGUMENT, "A layer was not popped.");
    const Ground ground = {data->background, data->background.a == 1 || IsOverlay(target)};
    data->chunks.Show(data->layers.Base(), ground);
    // This frees what only the last frame used.
    data->layers.Reset();
    data->errors.Check(touchup_view_render(data->chunks.View(), target, options, frame));
    return data->errors.Take();
}

Rml::CompiledGeometryHandle RenderInterface_Touchup::CompileGeometry(Rml::Span<const Rml::Vertex> vertices,
                                                                     Rml::Span<const int> indices) {
    return reinterpret_cast<uintptr_t>(new Geometry(vertices, indices));
}

void RenderInterface_Touchup::RenderGeometry(Rml::CompiledGeometryHandle geometry, Rml::Vector2f translation,
                                             Rml::TextureHandle texture) {
    data->Draw(*FromHandle<Geometry>(geometry), translation, FromHandle<Texture>(texture), nullptr);
}

void RenderInterface_Touchup::ReleaseGeometry(Rml::CompiledGeometryHandle geometry) {
    delete FromHandle<Geometry>(geometry);
}

Rml::TextureHandle RenderInterface_Touchup::LoadTexture(Rml::Vector2i &dimensions, const Rml::String &source) {
    Image image = ReadImage(source);
    TouchupImageInfo info;
    if (!image || !data->errors.Check(touchup_image_get_info(image, &info, sizeof info))) return 0;
    dimensions = {int(info.width), int(info.height)};
    return data->AddTexture(std::move(image), false);
}

Rml::TextureHandle RenderInterface_Touchup::GenerateTexture(Rml::Span<const Rml::byte> pixels,
                                                            Rml::Vector2i dimensions) {
    Image image;
    data->errors.Check(CreateImage(pixels, dimensions, image));
    return data->AddTexture(std::move(image), true);
}

Rml::TextureHandle RenderInterface_Touchup::AdoptImage(TouchupImage image) {
    TouchupImageInfo info;
    if (!data->errors.Check(touchup_image_get_info(image, &info, sizeof info))) return 0;
    return data->AddTexture(Image(image), false);
}

void RenderInterface_Touchup::ReleaseTexture(Rml::TextureHandle texture) {
    delete FromHandle<Texture>(texture);
}

void RenderInterface_Touchup::EnableScissorRegion(bool enable) {
    data->has_scissor = enable;
    data->state = nullptr;
}

void RenderInterface_Touchup::SetScissorRegion(Rml::Rectanglei region) {
    data->scissor = region;
    EnableScissorRegion(true);
}

void RenderInterface_Touchup::EnableClipMask(bool enable) {
    data->has_masks = enable;
    data->state = nullptr;
}

void RenderInterface_Touchup::RenderToClipMask(Rml::ClipMaskOperation operation, Rml::CompiledGeometryHandle geometry,
                                               Rml::Vector2f translation) {
    if (operation != Rml::ClipMaskOperation::Intersect) data->masks.clear();
    data->state = nullptr;
    ClipMask mask;
    mask.outline = FromHandle<Geometry>(geometry)->GetOutline(data->errors);
    mask.placement = data->transform.After({translation.x, translation.y});
    mask.is_inverse = operation == Rml::ClipMaskOperation::SetInverse;
    if (mask.outline) data->masks.push_back(std::move(mask));
}

void RenderInterface_Touchup::SetTransform(const Rml::Matrix4f *transform) {
    data->transform = transform ? Flatten(*transform) : Matrix();
    data->state = nullptr;
}

Rml::LayerHandle RenderInterface_Touchup::PushLayer() {
    return data->layers.Push();
}

void RenderInterface_Touchup::CompositeLayers(Rml::LayerHandle source, Rml::LayerHandle destination,
                                              Rml::BlendMode blend_mode,
                                              Rml::Span<const Rml::CompiledFilterHandle> filters) {
    if (std::max(source, destination) >= data->layers.Count())
        return data->errors.Report(TOUCHUP_STATUS_INVALID_ARGUMENT, "CompositeLayers names a layer that is not open.");
    if (IsEmpty(data->Area())) return;
    Composite composite;
    composite.source = source;
    composite.replaces = blend_mode == Rml::BlendMode::Replace;
    for (Rml::CompiledFilterHandle handle : filters) {
        const SharedFilter *filter = FromHandle<SharedFilter>(handle);
        if (filter && !IsIdentity(**filter)) composite.filters.push_back(*filter);
    }
    data->layers.Add(std::move(composite), destination, data->CurrentState());
}

void RenderInterface_Touchup::PopLayer() {
    if (data->layers.Count() == 1)
        return data->errors.Report(TOUCHUP_STATUS_INVALID_ARGUMENT, "PopLayer has no layer to pop.");
    data->layers.Pop();
}

Rml::TextureHandle RenderInterface_Touchup::SaveLayerAsTexture() {
    Errors &errors = data->errors;
    const Rml::Rectanglei area = data->Area();
    const Scene scene = Record(errors, data->layers.CopyTop(), Corner(area));
    TouchupRenderOptions options = TOUCHUP_RENDER_OPTIONS_INIT;
    options.wait = 0;
    Target target;
    Image image;
    if (errors.Check(touchup_target_create(data->renderer, uint32_t(area.Width()), uint32_t(area.Height()), nullptr,
                                           target.Out())) &&
        errors.Check(touchup_renderer_submit(data->renderer, scene, target, nullptr, TOUCHUP_WHOLE_TARGET, {0, 0, 0, 0},
                                             &options, TOUCHUP_NULL(TouchupFrame))))
        errors.Check(touchup_target_create_image(target, image.Out()));
    return data->AddTexture(std::move(image), false);
}

Rml::CompiledFilterHandle RenderInterface_Touchup::SaveLayerAsMaskImage() {
    auto filter = std::make_shared<Filter>();
    filter->kind = Filter::Kind::Mask;
    filter->mask = data->layers.CopyTop();
    return ToHandle<SharedFilter>(std::move(filter));
}

Rml::CompiledFilterHandle RenderInterface_Touchup::CompileFilter(const Rml::String &name,
                                                                 const Rml::Dictionary &parameters) {
    auto filter = std::make_shared<Filter>();
    if (ReadFilter(name, parameters, data->is_blur_exact, *filter)) return ToHandle<SharedFilter>(std::move(filter));
    Rml::Log::Message(Rml::Log::LT_WARNING, "Touchup has no filter '%s'.", name.c_str());
    return 0;
}

void RenderInterface_Touchup::ReleaseFilter(Rml::CompiledFilterHandle filter) {
    delete FromHandle<SharedFilter>(filter);
}

Rml::CompiledShaderHandle RenderInterface_Touchup::CompileShader(const Rml::String &name,
                                                                 const Rml::Dictionary &parameters) {
    Gradient gradient;
    if (ReadGradient(name, parameters, gradient)) return ToHandle(std::move(gradient));
    const Rml::String custom = Rml::Get(parameters, "value", name);
    Rml::Log::Message(Rml::Log::LT_WARNING, "Touchup cannot run the shader '%s'.", custom.c_str());
    return 0;
}

void RenderInterface_Touchup::RenderShader(Rml::CompiledShaderHandle shader, Rml::CompiledGeometryHandle geometry,
                                           Rml::Vector2f translation, Rml::TextureHandle) {
    if (shader) data->Draw(*FromHandle<Geometry>(geometry), translation, nullptr, FromHandle<Gradient>(shader));
}

void RenderInterface_Touchup::ReleaseShader(Rml::CompiledShaderHandle shader) {
    delete FromHandle<Gradient>(shader);
}
