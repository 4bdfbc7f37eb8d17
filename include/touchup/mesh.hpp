// Indexed triangles, read from the host's own vertex types.

#pragma once

#include "drawing_options.hpp"
#include "path.hpp"

namespace touchup {
namespace detail {

// The type of each number in a pair: a struct with `x`, or an array.
template <class T> auto part_of(const T &pair, int) -> std::decay_t<decltype(pair.x)>;
template <class T> auto part_of(const T &pair, long) -> std::decay_t<decltype(pair[0])>;

template <class T, class Part>
constexpr bool is_pair_of =
    std::is_same_v<decltype(part_of(std::declval<T>(), 0)), Part> && sizeof(T) == 2 * sizeof(Part);

struct PositionTraits {
    template <class T> static constexpr PositionType type_of() noexcept {
        static_assert(is_pair_of<T, float> || is_pair_of<T, double>, "a position is two floats or two doubles");
        return is_pair_of<T, float> ? PositionType::Float : PositionType::Double;
    }
};

struct UvTraits {
    template <class T> static constexpr PositionType type_of() noexcept {
        static_assert(is_pair_of<T, float>, "a uv is two floats");
        return PositionType::Float;
    }
};

struct ColorTraits {
    template <class T> static constexpr ColorType type_of() noexcept {
        constexpr bool is_color = std::is_base_of_v<TouchupColor, T>;
        static_assert(is_color || (sizeof(T) == 4 && !std::is_floating_point_v<T>),
                      "a colour is a Color or four bytes");
        return is_color ? ColorType::Float : ColorType::Rgba8;
    }
};

// A Strided of any element that `Traits` accepts.
template <class Traits, class Type> struct VertexArray {
    Strided<std::byte> elements;
    Type type;

    template <class T>
    VertexArray(Strided<T> array) noexcept
        : elements(reinterpret_cast<const std::byte *>(array.first()), array.count(), array.stride()),
          type(Traits::template type_of<T>()) {}

    template <class Container, class T = std::remove_const_t<ElementOf<Container>>>
    VertexArray(Container &values) noexcept : VertexArray(Strided<T>(values)) {}

    template <class Container, class T, class Record>
    VertexArray(Container &records, T Record::*member) noexcept : VertexArray(Strided<T>(records, member)) {}
};

} // namespace detail

// Integers of 16 or 32 bits, three for each triangle.
struct Indices {
    const void *first;
    std::size_t count;
    IndexType type;

    template <class T>
    Indices(const T *data, std::size_t size) noexcept
        : first(data), count(size), type(sizeof(T) == 2 ? IndexType::Uint16 : IndexType::Uint32) {
        static_assert(std::is_integral_v<T> && (sizeof(T) == 2 || sizeof(T) == 4), "an index has 16 or 32 bits");
    }

    template <class Container, class = detail::ElementOf<Container>>
    Indices(Container &values) noexcept : Indices(std::data(values), std::size(values)) {}
};

// Triangles from back to front. Each array is a container, `{records, &Record::member}` or a Strided.
struct Mesh {
    // Pairs of floats or doubles.
    using Positions = detail::VertexArray<detail::PositionTraits, PositionType>;
    // Colors, or four bytes each in the order R, G, B, A.
    using Colors = detail::VertexArray<detail::ColorTraits, ColorType>;
    // Pairs of floats, from 0 to 1 across the image.
    using Uvs = detail::VertexArray<detail::UvTraits, PositionType>;

    Positions positions;
    Indices indices;
    Colors colors = Strided<Color>();
    Uvs uvs = Strided<float[2]>();
    // Of colours that are four bytes.
    AlphaMode alpha = AlphaMode::Straight;
    // Of all, if there are no `colors`.
    Color color = Color::white();

    // Around all that the triangles cover, by the non-zero rule. With it, a mesh can be a clip.
    Result<Path> path() const {
        const auto c = to_c();
        TOUCHUP_TRY(c);
        return detail::create<Path>(touchup_path_create_mesh, &*c);
    }

    Result<TouchupMesh> to_c() const {
        TouchupMesh c = TOUCHUP_MESH_INIT;
        const auto given = [](Strided<std::byte> array) { return array.count() ? std::optional(array) : std::nullopt; };
        detail::ParallelArrays arrays;
        TOUCHUP_TRY(arrays.add("mesh.positions", std::optional(positions.elements), c.positions, c.position_stride));
        TOUCHUP_TRY(arrays.add("mesh.colors", given(colors.elements), c.colors, c.color_stride));
        TOUCHUP_TRY(arrays.add("mesh.uvs", given(uvs.elements), c.uvs, c.uv_stride));
        c.vertex_count = arrays.count();
        c.indices = indices.first, c.index_count = indices.count, c.index_type = detail::number(indices.type);
        c.position_type = detail::number(positions.type);
        const bool is_premultiplied = colors.type == ColorType::Rgba8 && alpha == AlphaMode::Premultiplied;
        c.color_type = detail::number(is_premultiplied ? ColorType::Rgba8Premultiplied : colors.type);
        c.color = color;
        return c;
    }
};

struct MeshOptions {
    // An Image, which must last until the mesh is drawn.
    Ref<TouchupImage> image{};
    Transform transform{};
    Sampling sampling = Sampling::Bilinear;
    Extend extend = Extend::Pad;
    // A Paint in place of `image`, in the positions' coordinates.
    Ref<TouchupPaint> paint{};
    // Of the outer edge.
    bool antialias = false;
    BlendMode blend = BlendMode::Normal;

    TouchupMeshOptions to_c() const noexcept {
        TouchupMeshOptions c = TOUCHUP_MESH_OPTIONS_INIT;
        c.image = image.handle();
        c.transform = detail::meant(transform);
        c.sampling = detail::number(sampling);
        c.extend = detail::number(extend);
        c.paint = paint.handle(), c.antialias = antialias;
        c.blend = detail::number(blend);
        return c;
    }
};

} // namespace touchup
