// Touchup for C++17: a header-only wrapper of touchup.h. MIT or Apache-2.0.
//
// docs/cpp.md is the guide. touchup.h gives each call's arguments, and each type's threading.

#pragma once

#include "touchup/canvas.hpp"
#include "touchup/chunk.hpp"
#include "touchup/dmabuf.hpp"
#include "touchup/document.hpp"
#include "touchup/font.hpp"
#include "touchup/frame.hpp"
#include "touchup/library.hpp"
#include "touchup/paragraph.hpp"
#include "touchup/path.hpp"
#include "touchup/path_builder.hpp"
#include "touchup/renderer.hpp"
#include "touchup/scene.hpp"
#include "touchup/svg.hpp"
#include "touchup/target.hpp"
#include "touchup/view.hpp"
#include "touchup/vulkan.hpp"
#include "touchup/window.hpp"
