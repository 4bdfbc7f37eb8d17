// Touchup as a renderer for wlroots 0.18. MIT or Apache-2.0.
//
//     struct wlr_renderer *renderer = touchup_wlr_renderer_create(backend, NULL);
//
// takes the place of wlr_renderer_autocreate(backend). All else goes through wlroots' own functions, on one thread.

#ifndef TOUCHUP_WLROOTS_H
#define TOUCHUP_WLROOTS_H

#include <touchup.h>

#ifdef __cplusplus
extern "C" {
#endif

struct wlr_backend;
struct wlr_renderer;

// Creates a renderer, which wlr_renderer_destroy ends. If it cannot, it tells wlr_log why and returns NULL.
//
// `options` may be NULL for the defaults. Where they leave the choice open:
//  - The CPU paints on one thread.
//  - TOUCHUP_WLR_BACKEND, in the environment, picks the back end: auto, cpu or gpu.
//  - WLR_RENDER_DRM_DEVICE picks the GPU. Without it, the DRM node of `backend` does, which may be NULL.
struct wlr_renderer *touchup_wlr_renderer_create(struct wlr_backend *backend, const TouchupRendererOptions *options);

// The Touchup renderer inside, for its reports or the compositor's own drawing. It stays `renderer`'s, so do not
// destroy or recover it. Any other kind of renderer gives the null handle.
TouchupRenderer touchup_wlr_renderer_get_handle(struct wlr_renderer *renderer);

#ifdef __cplusplus
}
#endif

#endif
