// Dear ImGui 1.92 renderer back end for Touchup.
//
// ImGui makes all of its triangles again for each frame, and Touchup is fast when it is told only of changes.
// This file finds those changes:
//
//   draw list   a group of chunks. A list that moves by whole pixels moves its group.
//   command     a run of pieces, with one clip and one image.
//   piece       a chunk of a few hundred triangles, which is recorded again only if they differ.
//
// Within a piece that is recorded again, Touchup finds the triangles that differ, and damages only those.

#include "imgui_impl_touchup.h"
#ifndef IMGUI_DISABLE

#if IMGUI_VERSION_NUM < 19200
#error "Touchup's back end needs Dear ImGui 1.92 or later"
#endif

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

static_assert(sizeof(ImTextureID) >= sizeof(TouchupImage), "ImTextureID must have 64 bits, as it has by default");

#define TOUCHUP_IMGUI_TRY(call)                           \
    do {                                                  \
        const TouchupStatus status_ = (call);             \
        if (status_ != TOUCHUP_STATUS_OK) return status_; \
    } while (false)

namespace {

// The usual size of a piece. Smaller ones make a change cheaper, and a move dearer.
const size_t PIECE_INDICES = 3 * 256;

// How far from its old place the start of a piece is looked for.
const size_t SEARCH_INDICES = 3 * 64;

// Positions this close, in pixels, are the same. ImGui's floats round otherwise once a window has moved.
const float SAME_PLACE = 1.0f / 512;

// A list whose origin strays further starts afresh, before its floats grow coarser than SAME_PLACE.
const float FURTHEST_ORIGIN = 8192;

// Where a clip's side lies if it cuts nothing.
const int OPEN_SIDE = 1 << 17;

const uint32_t LINEAR = TOUCHUP_SAMPLING_PLAIN_BILINEAR;

// The cause of the last failure, if that was not a call of Touchup.
thread_local const char *own_error = nullptr;

TouchupStatus fail(TouchupStatus status, const char *message) {
    own_error = message;
    return status;
}

//----------------------------------------------------------------------------------------------------------------------
// Textures
//----------------------------------------------------------------------------------------------------------------------

TouchupImage to_image(ImTextureID id) {
    return TouchupImage{id == ImTextureID_Invalid ? 0 : (uint64_t)id};
}

// Touchup keeps a premultiplied image in half the memory of a straight one.
TouchupImageData premultiply(ImTextureData &texture, TouchupRect rect, std::vector<uint8_t> &pixels) {
    pixels.resize(size_t(rect.x1 - rect.x0) * size_t(rect.y1 - rect.y0) * 4);
    uint8_t *out = pixels.data();
    for (int y = rect.y0; y < rect.y1; y++) {
        const uint8_t *in = static_cast<const uint8_t *>(texture.GetPixelsAt(rect.x0, y));
        for (int x = rect.x0; x < rect.x1; x++, in += texture.BytesPerPixel, out += 4) {
            if (texture.Format == ImTextureFormat_Alpha8) {
                std::memset(out, *in, 4);
                continue;
            }
            ImU32 color;
            std::memcpy(&color, in, sizeof color);
            const ImU32 alpha = color >> IM_COL32_A_SHIFT & 255;
            out[0] = uint8_t(((color >> IM_COL32_R_SHIFT & 255) * alpha + 127) / 255);
            out[1] = uint8_t(((color >> IM_COL32_G_SHIFT & 255) * alpha + 127) / 255);
            out[2] = uint8_t(((color >> IM_COL32_B_SHIFT & 255) * alpha + 127) / 255);
            out[3] = uint8_t(alpha);
        }
    }
    TouchupImageData data = TOUCHUP_IMAGE_DATA_INIT;
    data.pixels = pixels.data();
    data.length = pixels.size();
    data.alpha = TOUCHUP_ALPHA_MODE_PREMULTIPLIED;
    return data;
}

TouchupStatus create_texture(ImTextureData &texture) {
    std::vector<uint8_t> pixels;
    const TouchupImageData data = premultiply(texture, TouchupRect{0, 0, texture.Width, texture.Height}, pixels);
    TouchupImage image;
    TOUCHUP_IMGUI_TRY(touchup_image_create(uint32_t(texture.Width), uint32_t(texture.Height), &data, &image));
    texture.SetTexID(ImGui_ImplTouchup_GetTextureID(image));
    texture.SetStatus(ImTextureStatus_OK);
    return TOUCHUP_STATUS_OK;
}

TouchupStatus copy_updates(ImTextureData &texture) {
    std::vector<uint8_t> pixels;
    for (const ImTextureRect &update : texture.Updates) {
        if (update.w == 0 || update.h == 0) continue;
        const TouchupRect rect = {update.x, update.y, update.x + update.w, update.y + update.h};
        const TouchupImageData data = premultiply(texture, rect, pixels);
        TOUCHUP_IMGUI_TRY(touchup_image_update(to_image(texture.TexID), &rect, &data));
    }
    texture.SetStatus(ImTextureStatus_OK);
    return TOUCHUP_STATUS_OK;
}

TouchupStatus destroy_texture(ImTextureData &texture) {
    const TouchupImage image = to_image(texture.TexID);
    texture.SetTexID(ImTextureID_Invalid);
    texture.SetStatus(ImTextureStatus_Destroyed);
    return image.id ? touchup_image_destroy(image) : TOUCHUP_STATUS_OK;
}

//----------------------------------------------------------------------------------------------------------------------
// What the canvas shows
//----------------------------------------------------------------------------------------------------------------------

// From ImGui's coordinates to pixels.
struct Mapping {
    ImVec2 scale;
    ImVec2 offset;

    ImVec2 operator()(ImVec2 point) const {
        return ImVec2(point.x * scale.x + offset.x, point.y * scale.y + offset.y);
    }
};

bool is_same_place(ImVec2 a, ImVec2 b) {
    return (std::fabs(a.x - b.x) <= SAME_PLACE) & (std::fabs(a.y - b.y) <= SAME_PLACE);
}

// ImDrawVert's layout is the user's to change, and may have fields that are never set.
struct Vertex {
    // In pixels from the list's origin.
    ImVec2 position;
    ImVec2 uv;
    ImU32 color;
};

// Notes whether any of many pairs of vertices differ. A drag spends its time here, so it takes a position and a uv
// as four lanes, with no branch, which compilers turn into vector code.
class VertexComparison {
  public:
    explicit VertexComparison(const Mapping &mapping)
        : scale_{mapping.scale.x, mapping.scale.y, 1, 1}, offset_{mapping.offset.x, mapping.offset.y, 0, 0} {}

    void add(const Vertex &own, const ImDrawVert &other) {
        static const float allowed[4] = {SAME_PLACE, SAME_PLACE, 0, 0};
        const float old[4] = {own.position.x, own.position.y, own.uv.x, own.uv.y};
        const float now[4] = {other.pos.x, other.pos.y, other.uv.x, other.uv.y};
        for (int i = 0; i < 4; i++) same_[i] &= -int(std::fabs(now[i] * scale_[i] + offset_[i] - old[i]) <= allowed[i]);
        changed_colors_ |= own.color ^ other.col;
    }

    bool all_match() const {
        return same_[0] && same_[1] && same_[2] && same_[3] && changed_colors_ == 0;
    }

  private:
    float scale_[4];
    float offset_[4];
    int same_[4] = {-1, -1, -1, -1};
    ImU32 changed_colors_ = 0;
};

// All that a command's triangles share.
struct Style {
    // In pixels from the list's origin.
    TouchupRect clip;
    TouchupImage image;
    uint32_t sampling;

    bool operator==(const Style &other) const {
        return std::memcmp(&clip, &other.clip, sizeof clip) == 0 && image.id == other.image.id &&
               sampling == other.sampling;
    }
};

// An ImDrawCmd that shows something: triangles, or what its callback drew.
struct Command {
    Style style;
    unsigned vertex_offset;
    unsigned index_offset;
    unsigned index_count;
    // Null for triangles.
    TouchupScene drawing;

    // A callback can draw anything, so it equals nothing.
    bool operator==(const Command &other) const {
        return style == other.style && vertex_offset == other.vertex_offset && index_offset == other.index_offset &&
               index_count == other.index_count && !drawing.id && !other.drawing.id;
    }
};

// A chunk, and the triangles that it shows. It has none if it shows a callback's drawing.
struct Piece {
    TouchupChunk chunk = TouchupChunk();
    Style style = Style();
    std::vector<Vertex> vertices;
    std::vector<ImDrawIdx> indices;
    // Whether `vertices` were one stretch of the list's. Those of a table's column lie scattered.
    bool is_stretch = false;
};

// The pieces of one command, from back to front.
typedef std::vector<Piece> Run;

// A vertex by which the next frame tells how its list has moved.
struct Landmark {
    int index;
    // In the framebuffer's pixels.
    ImVec2 position;
};

struct List {
    const void *identity = nullptr;
    TouchupChunk group = TouchupChunk();
    // The group's place, in whole pixels.
    ImVec2 origin;
    std::vector<Run> runs;
    std::vector<Landmark> landmarks;

    // A copy of what the runs were last brought up to date with, if `has_copy`.
    bool has_copy = false;
    Mapping mapping;
    std::vector<Command> commands;
    std::vector<ImDrawVert> vertices;
    std::vector<ImDrawIdx> indices;
};

struct Backend {
    TouchupCanvas canvas = TouchupCanvas();
    bool owns_canvas = false;
    // Null on a host's canvas. It spares the memory of the canvas's own target while another is used.
    TouchupView view = TouchupView();
    TouchupChunk group = TouchupChunk();
    // The framebuffer's size.
    int width = 0;
    int height = 0;
    // From back to front.
    std::vector<List> lists;
    ImGui_ImplTouchup_RenderState state = ImGui_ImplTouchup_RenderState();

    // Memory that each frame uses again.
    TouchupScene scene = TouchupScene();
    std::vector<TouchupScene> drawings;
    std::vector<Command> commands;
    std::vector<int> numbers;
    Piece spare;

    // A host's canvas may be gone, and then so is the group. Nothing else can fail.
    ~Backend() {
        if (owns_canvas) touchup_canvas_destroy(canvas);
        if (!owns_canvas && group.id) touchup_chunk_remove(group);
        if (scene.id) touchup_scene_destroy(scene);
        for (TouchupScene drawing : drawings) touchup_scene_destroy(drawing);
    }
};

// Puts a chunk just over `below`, or under all of its siblings if that is null.
TouchupStatus stack(TouchupChunk chunk, TouchupChunk below) {
    return touchup_chunk_reorder(chunk, below.id ? TOUCHUP_POSITION_ABOVE : TOUCHUP_POSITION_BACK, below);
}

TouchupStatus keep_first(Run &run, size_t count) {
    for (; run.size() > count; run.pop_back()) TOUCHUP_IMGUI_TRY(touchup_chunk_remove(run.back().chunk));
    return TOUCHUP_STATUS_OK;
}

//----------------------------------------------------------------------------------------------------------------------
// A command's triangles
//----------------------------------------------------------------------------------------------------------------------

// Whether each of `now` is that of `old` plus `shift`. Blocks of a fixed length become vector code.
bool are_shifted(const std::vector<ImDrawIdx> &old, const ImDrawIdx *now, ImDrawIdx shift) {
    const size_t BLOCK = 32;
    const auto difference = [&](size_t i) { return ImDrawIdx(now[i] - old[i] - shift); };
    ImDrawIdx any = 0;
    size_t at = 0;
    for (; at + BLOCK <= old.size() && any == 0; at += BLOCK) {
        for (size_t i = 0; i < BLOCK; i++) any |= difference(at + i);
    }
    for (; at < old.size() && any == 0; at++) any = difference(at);
    return any == 0;
}

// Places are counted in indices. The indices have not been checked.
struct Triangles {
    const ImDrawVert *vertices;
    size_t vertex_count;
    const ImDrawIdx *indices;
    size_t count;
    Mapping mapping;

    bool match(const Piece &piece, size_t at) const {
        if (piece.indices.empty() || piece.indices.size() > count - at) return false;
        return piece.is_stretch ? match_stretch(piece, at) : match_scattered(piece, at);
    }

    bool match_stretch(const Piece &piece, size_t at) const {
        const size_t first = size_t(indices[at]) - piece.indices[0];
        if (first > vertex_count || piece.vertices.size() > vertex_count - first) return false;
        if (first + piece.vertices.size() - 1 > size_t(ImDrawIdx(-1))) return false;
        if (!are_shifted(piece.indices, indices + at, ImDrawIdx(first))) return false;
        VertexComparison comparison(mapping);
        for (size_t i = 0; i < piece.vertices.size(); i++) comparison.add(piece.vertices[i], vertices[first + i]);
        return comparison.all_match();
    }

    bool match_scattered(const Piece &piece, size_t at) const {
        VertexComparison comparison(mapping);
        for (size_t i = 0; i < piece.indices.size(); i++) {
            const size_t index = indices[at + i];
            if (index >= vertex_count) return false;
            comparison.add(piece.vertices[piece.indices[i]], vertices[index]);
        }
        return comparison.all_match();
    }

    // Whether the triangle at `at` lies where the piece's triangle at `own` does.
    bool lie_alike(const Piece &piece, size_t own, size_t at) const {
        if (at + 3 > count) return false;
        for (size_t corner = 0; corner < 3; corner++) {
            const size_t index = indices[at + corner];
            if (index >= vertex_count) return false;
            if (!is_same_place(piece.vertices[piece.indices[own + corner]].position, mapping(vertices[index].pos)))
                return false;
        }
        return true;
    }

    // Looks for the piece's triangle at `own` around `guess`, the nearest first, but not before `least`.
    bool find(const Piece &piece, size_t own, size_t least, size_t guess, size_t &found) const {
        for (size_t distance = 0; distance <= SEARCH_INDICES; distance += 3) {
            found = guess + distance;
            if (found >= least && lie_alike(piece, own, found)) return true;
            found = guess - distance;
            if (guess >= least + distance && lie_alike(piece, own, found)) return true;
        }
        return false;
    }

    // Looks for where what is left of a piece starts. If its first triangle is gone, it walks back from a later one.
    bool find_start(const Piece &piece, size_t least, size_t guess, size_t &found) const {
        if (find(piece, 0, least, guess, found)) return true;
        size_t own = std::min(SEARCH_INDICES, piece.indices.size() - 3);
        if (!find(piece, own, least, guess + own, found)) return false;
        for (; own > 0 && found > least && lie_alike(piece, own - 3, found - 3); own -= 3) found -= 3;
        if (found > least) found = between_shapes(found, count);
        return true;
    }

    // The first place from `at` on that splits no shape, or else `end`. Each of ImGui's shapes has new vertices.
    size_t between_shapes(size_t at, size_t end) const {
        for (; at < end; at += 3) {
            const ImDrawIdx *next = indices + at;
            if (std::min({next[0], next[1], next[2]}) > std::max({next[-3], next[-2], next[-1]})) return at;
        }
        return end;
    }

    // Where a new piece that starts here should end, so as to leave no scrap before `end`.
    size_t cut(size_t at, size_t end) const {
        const size_t place = between_shapes(at + PIECE_INDICES, end);
        return end - place < PIECE_INDICES / 2 ? end : place;
    }

    Vertex vertex(size_t index) const {
        const ImDrawVert &source = vertices[index];
        return Vertex{mapping(source.pos), source.uv, source.col};
    }

    // Copies the triangles from `at` to `end`. `numbers` is working memory.
    TouchupStatus copy(size_t at, size_t end, Piece &piece, std::vector<int> &numbers) const {
        size_t least = indices[at];
        size_t greatest = least;
        for (size_t i = at; i < end; i++) {
            least = std::min<size_t>(least, indices[i]);
            greatest = std::max<size_t>(greatest, indices[i]);
        }
        if (greatest >= vertex_count)
            return fail(TOUCHUP_STATUS_INVALID_ARGUMENT, "a draw list has an index beyond its vertices");

        const size_t span = greatest - least + 1;
        piece.is_stretch = span <= end - at;
        piece.indices.resize(end - at);
        if (piece.is_stretch) {
            piece.vertices.resize(span);
            for (size_t i = 0; i < span; i++) piece.vertices[i] = vertex(least + i);
            for (size_t i = at; i < end; i++) piece.indices[i - at] = ImDrawIdx(indices[i] - least);
            return TOUCHUP_STATUS_OK;
        }
        piece.vertices.clear();
        numbers.assign(span, -1);
        for (size_t i = at; i < end; i++) {
            int &number = numbers[indices[i] - least];
            if (number < 0) {
                number = int(piece.vertices.size());
                piece.vertices.push_back(vertex(indices[i]));
            }
            piece.indices[i - at] = ImDrawIdx(number);
        }
        return TOUCHUP_STATUS_OK;
    }
};

// Touchup compares exactly. So a vertex that has only been rounded otherwise gets its old position back.
void keep_positions(const std::vector<Vertex> &old, std::vector<Vertex> &vertices) {
    const size_t shared = std::min(old.size(), vertices.size());
    const auto keep = [&](size_t old_start, size_t start) {
        for (size_t i = 0; i < shared; i++) {
            ImVec2 &position = vertices[start + i].position;
            if (is_same_place(position, old[old_start + i].position)) position = old[old_start + i].position;
        }
    };
    keep(0, 0);
    if (old.size() != vertices.size()) keep(old.size() - shared, vertices.size() - shared);
}

bool is_finite(const Vertex &vertex) {
    return std::isfinite(vertex.position.x + vertex.position.y + vertex.uv.x + vertex.uv.y);
}

// A plot of NaN has corners that lie nowhere. A GPU leaves out their triangles, where Touchup would refuse the mesh.
Piece without_lost_triangles(Piece piece) {
    size_t count = 0;
    for (size_t at = 0; at < piece.indices.size(); at += 3) {
        const ImDrawIdx corners[] = {piece.indices[at], piece.indices[at + 1], piece.indices[at + 2]};
        if (std::all_of(corners, corners + 3, [&](ImDrawIdx index) { return is_finite(piece.vertices[index]); }))
            for (ImDrawIdx index : corners) piece.indices[count++] = index;
    }
    piece.indices.resize(count);
    for (Vertex &vertex : piece.vertices) {
        if (!is_finite(vertex)) vertex = Vertex();
    }
    return piece;
}

TouchupStatus draw_triangles(TouchupScene scene, const Piece &piece) {
    if (!std::all_of(piece.vertices.begin(), piece.vertices.end(), is_finite))
        return draw_triangles(scene, without_lost_triangles(piece));

    TouchupMesh mesh = TOUCHUP_MESH_INIT;
    mesh.vertex_count = piece.vertices.size();
    mesh.positions = &piece.vertices[0].position;
    mesh.uvs = &piece.vertices[0].uv;
    mesh.colors = &piece.vertices[0].color;
    mesh.position_stride = mesh.uv_stride = mesh.color_stride = sizeof(Vertex);
    mesh.indices = piece.indices.data();
    mesh.index_count = piece.indices.size();
    mesh.index_type = sizeof(ImDrawIdx) == 2 ? TOUCHUP_INDEX_TYPE_UINT16 : TOUCHUP_INDEX_TYPE_UINT32;
#if IM_COL32_R_SHIFT != 0
    std::vector<uint8_t> colors;
    for (const Vertex &vertex : piece.vertices) {
        for (int shift : {IM_COL32_R_SHIFT, IM_COL32_G_SHIFT, IM_COL32_B_SHIFT, IM_COL32_A_SHIFT})
            colors.push_back(uint8_t(vertex.color >> shift));
    }
    mesh.colors = colors.data();
    mesh.color_stride = 0;
#endif
    TouchupMeshOptions options = TOUCHUP_MESH_OPTIONS_INIT;
    options.image = piece.style.image;
    options.sampling = piece.style.sampling;
    return touchup_scene_draw_mesh(scene, &mesh, &options);
}

//----------------------------------------------------------------------------------------------------------------------
// Bringing one list up to date
//----------------------------------------------------------------------------------------------------------------------

// A piece changes only together with its chunk. So after a failure, the next frame still knows what shows.
class ListUpdate {
  public:
    ListUpdate(Backend &backend, List &list, const ImDrawList &source, const Mapping &to_framebuffer)
        : backend_(backend), list_(list), source_(source), to_framebuffer_(to_framebuffer) {}

    TouchupStatus run() {
        const ImVec2 shift = find_shift();
        const bool has_moved = shift.x != 0 || shift.y != 0;
        if (has_moved) TOUCHUP_IMGUI_TRY(move(shift));
        place_landmarks();
        mapping_ = to_framebuffer_;
        mapping_.offset.x -= list_.origin.x;
        mapping_.offset.y -= list_.origin.y;

        TOUCHUP_IMGUI_TRY(read_commands());
        if (equals_copy()) return TOUCHUP_STATUS_OK;
        list_.has_copy = false;

        TOUCHUP_IMGUI_TRY(align_runs());
        for (size_t i = 0; i < list_.runs.size(); i++) {
            const Command &command = backend_.commands[i];
            Run &pieces = list_.runs[i];
            TOUCHUP_IMGUI_TRY(command.drawing.id ? update_drawing(pieces, command) : update_triangles(pieces, command));
        }
        // A list that moves is likely to move again, and then the copy would be wasted.
        if (!has_moved) take_copy();
        return TOUCHUP_STATUS_OK;
    }

  private:
    // The whole pixels by which the first landmark has moved, if more of them went along than stayed.
    ImVec2 find_shift() const {
        ImVec2 shift;
        int votes = 0;
        for (const Landmark &landmark : list_.landmarks) {
            if (landmark.index >= source_.VtxBuffer.Size) break;
            const ImVec2 now = to_framebuffer_(source_.VtxBuffer[landmark.index].pos);
            const ImVec2 moved(now.x - landmark.position.x, now.y - landmark.position.y);
            if (landmark.index == 0) shift = ImVec2(std::round(moved.x), std::round(moved.y));
            votes += int(is_same_place(moved, shift)) - int(is_same_place(moved, ImVec2()));
        }
        // One vote is the first landmark's own.
        return votes > 1 ? shift : ImVec2();
    }

    void place_landmarks() {
        const int count = source_.VtxBuffer.Size;
        list_.landmarks.clear();
        for (int index = 0; index < count; index += count / 16 + 1)
            list_.landmarks.push_back(Landmark{index, to_framebuffer_(source_.VtxBuffer[index].pos)});
    }

    TouchupStatus move(ImVec2 shift) {
        ImVec2 origin(list_.origin.x + shift.x, list_.origin.y + shift.y);
        if (std::max(std::fabs(origin.x), std::fabs(origin.y)) > FURTHEST_ORIGIN) origin = ImVec2();
        TOUCHUP_IMGUI_TRY(touchup_chunk_set_transform(list_.group, TOUCHUP_TRANSLATE(origin.x, origin.y)));
        list_.origin = origin;
        return TOUCHUP_STATUS_OK;
    }

    // Rounds as ImGui's OpenGL back end does. False if nothing shows.
    bool find_clip(const ImVec4 &rect, TouchupRect &clip) const {
        const ImVec2 low = to_framebuffer_(ImVec2(rect.x, rect.y));
        const ImVec2 high = to_framebuffer_(ImVec2(rect.z, rect.w));
        const float left = std::max(low.x, 0.0f);
        const float top = std::max(low.y, 0.0f);
        const float right = std::min(high.x, float(backend_.width));
        const float bottom = std::min(high.y, float(backend_.height));
        if (!(right - left >= 1 && bottom - top >= 1)) return false;
        const int x0 = int(left);
        const int x1 = x0 + int(right - left);
        const int y1 = int(std::ceil(bottom));
        const int y0 = y1 - int(bottom - top);

        // The framebuffer's edges do not move with a window, so the back end's group clips to those.
        clip.x0 = x0 <= 0 ? -OPEN_SIDE : x0 - int(list_.origin.x);
        clip.y0 = y0 <= 0 ? -OPEN_SIDE : y0 - int(list_.origin.y);
        clip.x1 = x1 >= backend_.width ? OPEN_SIDE : x1 - int(list_.origin.x);
        clip.y1 = y1 >= backend_.height ? OPEN_SIDE : y1 - int(list_.origin.y);
        return true;
    }

    // Fills the back end's `commands`, and runs the callbacks, whether or not the list has changed.
    TouchupStatus read_commands() {
        backend_.commands.clear();
        size_t drawing_count = 0;
        for (const ImDrawCmd &source : source_.CmdBuffer) {
            Command command = Command();
            if (source.UserCallback) {
                TOUCHUP_IMGUI_TRY(call_back(source, drawing_count++, command.drawing));
                if (!command.drawing.id) continue;
            } else {
                if (source.ElemCount == 0) continue;
                if (source.ElemCount % 3 != 0 || source.VtxOffset > unsigned(source_.VtxBuffer.Size) ||
                    uint64_t(source.IdxOffset) + source.ElemCount > uint64_t(source_.IdxBuffer.Size))
                    return fail(TOUCHUP_STATUS_INVALID_ARGUMENT, "a draw command names no whole triangles of its list");
                command.style.image = to_image(source.GetTexID());
                command.style.sampling = backend_.state.Sampling;
                command.vertex_offset = source.VtxOffset;
                command.index_offset = source.IdxOffset;
                command.index_count = source.ElemCount;
            }
            if (find_clip(source.ClipRect, command.style.clip)) backend_.commands.push_back(command);
        }
        return TOUCHUP_STATUS_OK;
    }

    // Sets `drawing` if the callback draws.
    TouchupStatus call_back(const ImDrawCmd &source, size_t number, TouchupScene &drawing) {
#ifdef ImDrawCallback_ResetRenderState
        if (source.UserCallback == ImDrawCallback_ResetRenderState) {
            backend_.state.Sampling = LINEAR;
            return TOUCHUP_STATUS_OK;
        }
#endif
        if (number >= backend_.drawings.size()) {
            TouchupScene created;
            TOUCHUP_IMGUI_TRY(touchup_scene_create(&created));
            backend_.drawings.push_back(created);
            number = backend_.drawings.size() - 1;
        }
        const TouchupScene scene = backend_.drawings[number];
        TOUCHUP_IMGUI_TRY(touchup_scene_clear(scene));

        void *&render_state = ImGui::GetPlatformIO().Renderer_RenderState;
        backend_.state.Scene = scene;
        render_state = &backend_.state;
        source.UserCallback(&source_, &source);
        render_state = nullptr;

        TouchupSceneInfo info;
        TOUCHUP_IMGUI_TRY(touchup_scene_get_info(scene, &info, sizeof info));
        if (!info.empty) drawing = scene;
        return TOUCHUP_STATUS_OK;
    }

    template <class T> static bool has_same_bytes(const std::vector<T> &copy, const ImVector<T> &source) {
        if (copy.size() != size_t(source.Size)) return false;
        return copy.empty() || std::memcmp(copy.data(), source.Data, copy.size() * sizeof(T)) == 0;
    }

    bool equals_copy() const {
        return list_.has_copy && std::memcmp(&list_.mapping, &mapping_, sizeof mapping_) == 0 &&
               list_.commands == backend_.commands && has_same_bytes(list_.vertices, source_.VtxBuffer) &&
               has_same_bytes(list_.indices, source_.IdxBuffer);
    }

    void take_copy() {
        list_.mapping = mapping_;
        list_.commands = backend_.commands;
        list_.vertices.assign(source_.VtxBuffer.begin(), source_.VtxBuffer.end());
        list_.indices.assign(source_.IdxBuffer.begin(), source_.IdxBuffer.end());
        list_.has_copy = true;
    }

    // Leaves a run for each command. Runs come and go where the styles first differ, so that later ones keep theirs.
    TouchupStatus align_runs() {
        std::vector<Run> &runs = list_.runs;
        const std::vector<Command> &commands = backend_.commands;
        const size_t shared = std::min(runs.size(), commands.size());
        size_t at = 0;
        while (at < shared && !runs[at].empty() && runs[at][0].style == commands[at].style) at++;

        const size_t surplus = runs.size() - shared;
        for (size_t i = 0; i < surplus; i++) TOUCHUP_IMGUI_TRY(keep_first(runs[at + i], 0));
        runs.erase(runs.begin() + ptrdiff_t(at), runs.begin() + ptrdiff_t(at + surplus));
        runs.insert(runs.begin() + ptrdiff_t(at), commands.size() - shared, Run());
        return TOUCHUP_STATUS_OK;
    }

    TouchupStatus update_drawing(Run &pieces, const Command &command) {
        TOUCHUP_IMGUI_TRY(keep_first(pieces, 1));
        TOUCHUP_IMGUI_TRY(begin_scene(command.style.clip));
        const TouchupTransform transform =
            TOUCHUP_TRANSFORM(mapping_.scale.x, 0, 0, mapping_.scale.y, mapping_.offset.x, mapping_.offset.y);
        TOUCHUP_IMGUI_TRY(touchup_scene_draw_scene(backend_.scene, command.drawing, transform));
        backend_.spare.style = command.style;
        backend_.spare.vertices.clear();
        backend_.spare.indices.clear();
        return show_spare(pieces, 0, pieces.empty());
    }

    // Each piece keeps the triangles that it had, wherever they now lie in the command. If it did not, a word that
    // gains a letter would push triangles from each piece to the next, and damage them all.
    TouchupStatus update_triangles(Run &pieces, const Command &command) {
        const Triangles triangles = {source_.VtxBuffer.Data + command.vertex_offset,
                                     size_t(source_.VtxBuffer.Size) - command.vertex_offset,
                                     source_.IdxBuffer.Data + command.index_offset, command.index_count, mapping_};
        // Many edits can leave many small pieces.
        if (pieces.size() > 4 * triangles.count / PIECE_INDICES + 4) TOUCHUP_IMGUI_TRY(keep_first(pieces, 0));
        size_t old_rest = 0;
        for (const Piece &piece : pieces) old_rest += piece.indices.size();

        size_t at = 0;
        size_t index = 0;
        while (at < triangles.count) {
            size_t end = triangles.count;
            if (index < pieces.size()) {
                const Piece &piece = pieces[index];
                const size_t length = piece.indices.size();
                old_rest -= length;
                const bool has_room = old_rest == 0 && at + length < end && length < PIECE_INDICES;
                if (!has_room && piece.style == command.style && triangles.match(piece, at)) {
                    below_ = piece.chunk;
                    at += length;
                    index++;
                    continue;
                }
                if (old_rest > 0) end = find_end(triangles, pieces[index + 1], at, length, old_rest);
                if (end == at) {
                    TOUCHUP_IMGUI_TRY(touchup_chunk_remove(piece.chunk));
                    pieces.erase(pieces.begin() + ptrdiff_t(index));
                    continue;
                }
                // Splitting a piece damages it, so a small edit seldom does that.
                const size_t longest = (end - at > length + SEARCH_INDICES ? 2 : 8) * PIECE_INDICES;
                const size_t kept = end - at > longest ? triangles.cut(at, end) : end;
                TOUCHUP_IMGUI_TRY(record(pieces, index++, false, command.style, triangles, at, kept));
                at = kept;
            }
            while (at < end) {
                const size_t next = triangles.cut(at, end);
                TOUCHUP_IMGUI_TRY(record(pieces, index++, true, command.style, triangles, at, next));
                at = next;
            }
        }
        return keep_first(pieces, index);
    }

    // Where a changed piece ends: at the start of the next, if that is found, or else after its old length.
    static size_t find_end(const Triangles &triangles, const Piece &next, size_t at, size_t length, size_t old_rest) {
        size_t end;
        if (triangles.find_start(next, at, at + length, end)) return end;
        // After a large edit, what follows is still as far from the command's end as it was.
        const bool is_large = triangles.count > old_rest + at + length + SEARCH_INDICES ||
                              triangles.count + SEARCH_INDICES < old_rest + at + length;
        if (is_large && triangles.count >= old_rest && triangles.find_start(next, at, triangles.count - old_rest, end))
            return end;
        return triangles.between_shapes(at + length, triangles.count);
    }

    TouchupStatus record(Run &pieces, size_t index, bool is_new, const Style &style, const Triangles &triangles,
                         size_t at, size_t end) {
        Piece &spare = backend_.spare;
        spare.style = style;
        TOUCHUP_IMGUI_TRY(triangles.copy(at, end, spare, backend_.numbers));
        if (!is_new) keep_positions(pieces[index].vertices, spare.vertices);
        TOUCHUP_IMGUI_TRY(begin_scene(style.clip));
        TOUCHUP_IMGUI_TRY(draw_triangles(backend_.scene, spare));
        return show_spare(pieces, index, is_new);
    }

    // A chunk's snapshot closes the clip.
    TouchupStatus begin_scene(TouchupRect clip) {
        TOUCHUP_IMGUI_TRY(touchup_scene_clear(backend_.scene));
        if (clip.x0 == -OPEN_SIDE && clip.y0 == -OPEN_SIDE && clip.x1 == OPEN_SIDE && clip.y1 == OPEN_SIDE)
            return TOUCHUP_STATUS_OK;
        return touchup_scene_push_clip_rect(backend_.scene, TOUCHUP_BOUNDS(clip.x0, clip.y0, clip.x1, clip.y1));
    }

    // Makes the spare piece, which the back end's scene shows, the one at `index`.
    TouchupStatus show_spare(Run &pieces, size_t index, bool is_new) {
        TouchupChunk &chunk = backend_.spare.chunk;
        if (is_new) {
            TouchupChunkOptions options = TOUCHUP_CHUNK_OPTIONS_INIT;
            options.parent = list_.group;
            TOUCHUP_IMGUI_TRY(touchup_canvas_add(backend_.canvas, backend_.scene, &options, &chunk));
            pieces.insert(pieces.begin() + ptrdiff_t(index), Piece());
        } else {
            chunk = pieces[index].chunk;
            TOUCHUP_IMGUI_TRY(touchup_chunk_replace(chunk, backend_.scene));
        }
        std::swap(pieces[index], backend_.spare);
        if (is_new) TOUCHUP_IMGUI_TRY(stack(pieces[index].chunk, below_));
        below_ = pieces[index].chunk;
        return TOUCHUP_STATUS_OK;
    }

    Backend &backend_;
    List &list_;
    const ImDrawList &source_;
    const Mapping to_framebuffer_;
    // To pixels from the list's origin.
    Mapping mapping_;
    // The last chunk that is up to date.
    TouchupChunk below_ = TouchupChunk();
};

//----------------------------------------------------------------------------------------------------------------------
// Bringing the canvas up to date
//----------------------------------------------------------------------------------------------------------------------

// ImGui's own lists keep their addresses. A host's clones do not, so those are known only by their order.
const void *identity(const ImDrawList *source) {
    return source->_OwnerName ? source : nullptr;
}

// The index of the first old list that is still there and has this identity, or -1.
int find_list(const std::vector<List> &old, const void *wanted) {
    for (size_t i = 0; i < old.size(); i++) {
        if (old[i].group.id && old[i].identity == wanted) return int(i);
    }
    return -1;
}

// Leaves a list for each draw list, in their order. Of two windows that change places, the raised one is damaged.
TouchupStatus arrange_lists(Backend &backend, const ImVector<ImDrawList *> &sources) {
    std::vector<List> &lists = backend.lists;
    const auto shows = [](const List &list, const ImDrawList *source) { return list.identity == identity(source); };
    if (lists.size() == size_t(sources.Size) && std::equal(lists.begin(), lists.end(), sources.begin(), shows))
        return TOUCHUP_STATUS_OK;

    std::vector<List> old;
    old.swap(lists);
    TouchupStatus status = TOUCHUP_STATUS_OK;
    int highest = -1;
    for (int i = 0; i < sources.Size && status == TOUCHUP_STATUS_OK; i++) {
        const int pair = find_list(old, identity(sources[i]));
        const TouchupChunk below = lists.empty() ? TouchupChunk() : lists.back().group;
        List list;
        if (pair >= 0) {
            std::swap(list, old[size_t(pair)]);
        } else {
            TouchupChunkOptions options = TOUCHUP_CHUNK_OPTIONS_INIT;
            options.parent = backend.group;
            status = touchup_canvas_add_group(backend.canvas, &options, &list.group);
            if (status != TOUCHUP_STATUS_OK) break;
        }
        if (pair <= highest) status = stack(list.group, below);
        highest = std::max(highest, pair);
        list.identity = identity(sources[i]);
        lists.push_back(std::move(list));
    }
    for (const List &list : old) {
        const TouchupStatus removed = list.group.id ? touchup_chunk_remove(list.group) : TOUCHUP_STATUS_OK;
        if (status == TOUCHUP_STATUS_OK) status = removed;
    }
    return status;
}

TouchupStatus update_canvas(Backend &backend, const ImDrawData &data) {
    if (data.Textures) {
        for (ImTextureData *texture : *data.Textures) TOUCHUP_IMGUI_TRY(ImGui_ImplTouchup_UpdateTexture(texture));
    }
    const ImVec2 scale = data.FramebufferScale;
    const ImVec2 size(data.DisplaySize.x * scale.x, data.DisplaySize.y * scale.y);
    if (!(size.x < OPEN_SIDE / 2 && size.y < OPEN_SIDE / 2))
        return fail(TOUCHUP_STATUS_INVALID_ARGUMENT, "the framebuffer's size is not a number below 65,536");
    // A minimised window keeps its picture.
    if (size.x < 1 || size.y < 1) return TOUCHUP_STATUS_OK;

    if (int(size.x) != backend.width || int(size.y) != backend.height) {
        TOUCHUP_IMGUI_TRY(touchup_chunk_set_clip_rect(backend.group, TOUCHUP_BOUNDS(0, 0, int(size.x), int(size.y))));
        backend.width = int(size.x);
        backend.height = int(size.y);
    }
    TOUCHUP_IMGUI_TRY(arrange_lists(backend, data.CmdLists));

    const Mapping mapping = {scale, ImVec2(-data.DisplayPos.x * scale.x, -data.DisplayPos.y * scale.y)};
    backend.state.Sampling = LINEAR;
    for (int i = 0; i < data.CmdLists.Size; i++)
        TOUCHUP_IMGUI_TRY(ListUpdate(backend, backend.lists[size_t(i)], *data.CmdLists[i], mapping).run());
    return TOUCHUP_STATUS_OK;
}

// The view takes the target's size, since a window's may be a frame ahead of ImGui's or behind it.
TouchupStatus fit_view(TouchupView view, TouchupTarget target) {
    TouchupTargetInfo info;
    TOUCHUP_IMGUI_TRY(touchup_target_get_info(target, &info, sizeof info));
    const bool is_sideways = info.transform % 2 == 1;
    return touchup_view_resize(view, is_sideways ? info.height : info.width, is_sideways ? info.width : info.height);
}

bool is_own_target(TouchupCanvas canvas, TouchupTarget target) {
    TouchupTarget own;
    return !target.id || (touchup_canvas_get_target(canvas, &own) == TOUCHUP_STATUS_OK && own.id == target.id);
}

TouchupStatus open_backend(Backend &backend, const ImGui_ImplTouchup_InitInfo &info) {
    backend.canvas = info.Canvas;
    if (info.Renderer.id) {
        TOUCHUP_IMGUI_TRY(touchup_canvas_create(info.Renderer, 1, 1, nullptr, &backend.canvas));
        backend.owns_canvas = true;
        TOUCHUP_IMGUI_TRY(touchup_canvas_add_view(backend.canvas, 1, 1, nullptr, &backend.view));
    }
    TouchupChunkOptions options = TOUCHUP_CHUNK_OPTIONS_INIT;
    options.parent = info.Parent;
    TOUCHUP_IMGUI_TRY(touchup_canvas_add_group(backend.canvas, &options, &backend.group));
    return touchup_scene_create(&backend.scene);
}

const char BACKEND_NAME[] = "imgui_impl_touchup";

Backend *current_backend() {
    if (!ImGui::GetCurrentContext() || ImGui::GetIO().BackendRendererName != BACKEND_NAME) return nullptr;
    return static_cast<Backend *>(ImGui::GetIO().BackendRendererUserData);
}

// Starts a call that needs the back end.
TouchupStatus enter(Backend *&backend) {
    own_error = nullptr;
    backend = current_backend();
    if (backend) return TOUCHUP_STATUS_OK;
    return fail(TOUCHUP_STATUS_INVALID_ARGUMENT, "ImGui_ImplTouchup_Init has not been called for the current context");
}

#if IMGUI_VERSION_NUM >= 19280
template <uint32_t Sampling> void set_sampling(const ImDrawList *, const ImDrawCmd *) {
    static_cast<ImGui_ImplTouchup_RenderState *>(ImGui::GetPlatformIO().Renderer_RenderState)->Sampling = Sampling;
}
#endif

const ImGuiBackendFlags BACKEND_FLAGS = ImGuiBackendFlags_RendererHasTextures | ImGuiBackendFlags_RendererHasVtxOffset;

} // namespace

//----------------------------------------------------------------------------------------------------------------------
// The public functions
//----------------------------------------------------------------------------------------------------------------------

TouchupStatus ImGui_ImplTouchup_Init(const ImGui_ImplTouchup_InitInfo *info) {
    own_error = nullptr;
    if (!info) return fail(TOUCHUP_STATUS_NULL_POINTER, "info is NULL");
    if ((info->Renderer.id != 0) == (info->Canvas.id != 0))
        return fail(TOUCHUP_STATUS_INVALID_ARGUMENT, "info must have either a Renderer or a Canvas");
    if (!ImGui::GetCurrentContext()) return fail(TOUCHUP_STATUS_INVALID_ARGUMENT, "there is no current ImGui context");
    IMGUI_CHECKVERSION();
    ImGuiIO &io = ImGui::GetIO();
    if (io.BackendRendererUserData)
        return fail(TOUCHUP_STATUS_INVALID_ARGUMENT, "the current ImGui context has a renderer back end already");
    double image_size;
    TOUCHUP_IMGUI_TRY(touchup_limit_get("image_size", &image_size));

    Backend *backend = IM_NEW(Backend)();
    const TouchupStatus status = open_backend(*backend, *info);
    if (status != TOUCHUP_STATUS_OK) {
        IM_DELETE(backend);
        return status;
    }
    io.BackendRendererUserData = backend;
    io.BackendRendererName = BACKEND_NAME;
    io.BackendFlags |= BACKEND_FLAGS;
    ImGuiPlatformIO &platform = ImGui::GetPlatformIO();
    platform.Renderer_TextureMaxWidth = platform.Renderer_TextureMaxHeight = int(image_size);
#if IMGUI_VERSION_NUM >= 19280
    // Sampling is the only state that there is to reset.
    platform.DrawCallback_ResetRenderState = platform.DrawCallback_SetSamplerLinear = set_sampling<LINEAR>;
    platform.DrawCallback_SetSamplerNearest = set_sampling<TOUCHUP_SAMPLING_NEAREST>;
#endif
    return TOUCHUP_STATUS_OK;
}

void ImGui_ImplTouchup_Shutdown() {
    Backend *backend = current_backend();
    if (!backend) return;
    ImGuiPlatformIO &platform = ImGui::GetPlatformIO();
    for (ImTextureData *texture : platform.Textures) {
        // Other contexts may share the atlas.
        if (texture->RefCount == 1) destroy_texture(*texture);
    }
    platform.Renderer_TextureMaxWidth = platform.Renderer_TextureMaxHeight = 0;
#if IMGUI_VERSION_NUM >= 19280
    platform.ClearRendererHandlers();
#endif
    ImGuiIO &io = ImGui::GetIO();
    io.BackendRendererUserData = nullptr;
    io.BackendRendererName = nullptr;
    io.BackendFlags &= ~BACKEND_FLAGS;
    IM_DELETE(backend);
}

void ImGui_ImplTouchup_NewFrame() {
    IM_ASSERT(current_backend() && "ImGui_ImplTouchup_Init has not been called for the current context");
}

TouchupStatus ImGui_ImplTouchup_RenderDrawData(ImDrawData *draw_data, TouchupTarget target,
                                               const TouchupRenderOptions *options, TouchupFrame frame) {
    TOUCHUP_IMGUI_TRY(ImGui_ImplTouchup_UpdateCanvas(draw_data));
    const Backend &backend = *current_backend();
    if (backend.owns_canvas && !is_own_target(backend.canvas, target)) {
        TOUCHUP_IMGUI_TRY(fit_view(backend.view, target));
        return touchup_view_render(backend.view, target, options, frame);
    }
    if (backend.owns_canvas && backend.width > 0)
        TOUCHUP_IMGUI_TRY(touchup_canvas_resize(backend.canvas, uint32_t(backend.width), uint32_t(backend.height)));
    return touchup_canvas_render(backend.canvas, target, options, frame);
}

TouchupStatus ImGui_ImplTouchup_UpdateCanvas(ImDrawData *draw_data) {
    Backend *backend;
    TOUCHUP_IMGUI_TRY(enter(backend));
    if (!draw_data) return fail(TOUCHUP_STATUS_NULL_POINTER, "draw_data is NULL, as it is before ImGui::Render");
    return update_canvas(*backend, *draw_data);
}

TouchupStatus ImGui_ImplTouchup_UpdateTexture(ImTextureData *texture) {
    own_error = nullptr;
    if (!texture) return fail(TOUCHUP_STATUS_NULL_POINTER, "texture is NULL");
    if (texture->Status == ImTextureStatus_WantCreate) return create_texture(*texture);
    if (texture->Status == ImTextureStatus_WantUpdates) return copy_updates(*texture);
    if (texture->Status == ImTextureStatus_WantDestroy && texture->UnusedFrames > 0) return destroy_texture(*texture);
    return TOUCHUP_STATUS_OK;
}

TouchupStatus ImGui_ImplTouchup_SetBackground(TouchupColor background) {
    Backend *backend;
    TOUCHUP_IMGUI_TRY(enter(backend));
    if (backend->owns_canvas) TOUCHUP_IMGUI_TRY(touchup_view_set_background(backend->view, background));
    return touchup_canvas_set_background(backend->canvas, background);
}

TouchupCanvas ImGui_ImplTouchup_GetCanvas() {
    const Backend *backend = current_backend();
    return backend ? backend->canvas : TouchupCanvas();
}

TouchupChunk ImGui_ImplTouchup_GetGroup() {
    const Backend *backend = current_backend();
    return backend ? backend->group : TouchupChunk();
}

ImTextureID ImGui_ImplTouchup_GetTextureID(TouchupImage image) {
    return (ImTextureID)image.id;
}

const char *ImGui_ImplTouchup_GetLastError() {
    return own_error ? own_error : touchup_last_error();
}

#undef TOUCHUP_IMGUI_TRY

#endif // IMGUI_DISABLE
