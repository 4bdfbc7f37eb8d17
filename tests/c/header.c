// Compiled under every supported standard of C and C++, with the header's macros expanded.

#include <touchup.h>
// A second time, for the include guard.
#include <touchup.h>

#define INITIALISES(type, initialiser)            \
    {                                             \
        type value = initialiser;                 \
        if (value.size != sizeof value) return 1; \
    }

int main(int argc, char **argv) {
    INITIALISES(TouchupRendererOptions, TOUCHUP_RENDERER_OPTIONS_INIT)
    INITIALISES(TouchupTargetOptions, TOUCHUP_TARGET_OPTIONS_INIT)
    INITIALISES(TouchupRenderOptions, TOUCHUP_RENDER_OPTIONS_INIT)
    INITIALISES(TouchupCanvasOptions, TOUCHUP_CANVAS_OPTIONS_INIT)
    INITIALISES(TouchupChunkOptions, TOUCHUP_CHUNK_OPTIONS_INIT)
    INITIALISES(TouchupClipOptions, TOUCHUP_CLIP_OPTIONS_INIT)
    INITIALISES(TouchupPathData, TOUCHUP_PATH_DATA_INIT)
    INITIALISES(TouchupLayerOptions, TOUCHUP_LAYER_OPTIONS_INIT)
    INITIALISES(TouchupFillOptions, TOUCHUP_FILL_OPTIONS_INIT)
    INITIALISES(TouchupStrokeOptions, TOUCHUP_STROKE_OPTIONS_INIT)
    INITIALISES(TouchupBatch, TOUCHUP_BATCH_INIT)
    INITIALISES(TouchupInstances, TOUCHUP_INSTANCES_INIT)
    INITIALISES(TouchupTextOptions, TOUCHUP_TEXT_OPTIONS_INIT)
    INITIALISES(TouchupGlyphRun, TOUCHUP_GLYPH_RUN_INIT)
    INITIALISES(TouchupImageOptions, TOUCHUP_IMAGE_OPTIONS_INIT)
    INITIALISES(TouchupPlanarData, TOUCHUP_PLANAR_DATA_INIT)
    INITIALISES(TouchupMeshOptions, TOUCHUP_MESH_OPTIONS_INIT)
    INITIALISES(TouchupBoxShadowOptions, TOUCHUP_BOX_SHADOW_OPTIONS_INIT)
    INITIALISES(TouchupVulkanImageOptions, TOUCHUP_VULKAN_IMAGE_OPTIONS_INIT)
    INITIALISES(TouchupEdges, TOUCHUP_EDGES_INIT)
    INITIALISES(TouchupDmabufLayout, TOUCHUP_DMABUF_LAYOUT_INIT)
    INITIALISES(TouchupDmabufImageOptions, TOUCHUP_DMABUF_IMAGE_OPTIONS_INIT)
    INITIALISES(TouchupColorTransform, TOUCHUP_COLOR_TRANSFORM_INIT)

    // An int that is no constant, which C++ refuses to narrow in braces.
    int one = argc;
    (void)argv;
    return !(TOUCHUP_NULL(TouchupScene).id == 0 && TOUCHUP_POINT(one, 2).y == 2 &&
             TOUCHUP_BOUNDS(one, 2, 3, 4).x1 == 3 && TOUCHUP_IDENTITY.d == 1 && TOUCHUP_TRANSLATE(one, 2).f == 2 &&
             TOUCHUP_SCALE(one, 2).d == 2 && TOUCHUP_RGB(255 * one, 0, 0).r == 1 && TOUCHUP_RGBA(0, 0, 255, 0).a == 0 &&
             touchup_version() == TOUCHUP_VERSION);
}
