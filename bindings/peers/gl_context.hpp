// A desktop OpenGL 3.3 context with no window system. Link with -lEGL.
// It includes no OpenGL header, so that it goes with whichever loader a back end brings.
#pragma once

#include "picture.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

namespace peers {

/// Current on the thread that makes it. Make one at a time.
/// Framebuffer 0 has RGBA8, depth and stencil, because some back ends always finish there.
class GlContext {
  public:
    GlContext(int width, int height) : width_(width), height_(height) {
        for (EGLDisplay display : displays()) {
            if (open(display)) return;
        }
        throw std::runtime_error("no EGL display offers OpenGL 3.3 with a pbuffer");
    }
    ~GlContext() {
        eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(display_, context_);
        eglDestroySurface(display_, surface_);
    }
    GlContext(const GlContext &) = delete;
    GlContext &operator=(const GlContext &) = delete;

    /// An OpenGL or EGL function, by its type and name.
    template <class Function> static Function *load(const char *name) {
        auto address = eglGetProcAddress(name);
        if (!address) throw std::runtime_error(std::string(name) + " is missing");
        return reinterpret_cast<Function *>(address);
    }

    std::string renderer() const {
        return load<const char *(unsigned)>("glGetString")(RENDERER);
    }

    /// Binds framebuffer 0, sets the viewport to all of it, and fills it. The scissor test must be off.
    void clear(float r, float g, float b, float a) const {
        bind_framebuffer_(FRAMEBUFFER, 0);
        viewport_(0, 0, width_, height_);
        clear_color_(r, g, b, a);
        clear_(COLOR_BUFFER_BIT);
    }

    /// Returns when the GPU is done.
    void finish() const {
        finish_();
    }

    /// The pixels of framebuffer 0. Throws if an OpenGL error is pending.
    Picture read() const {
        Picture picture(width_, height_);
        bind_framebuffer_(FRAMEBUFFER, 0);
        auto read_pixels = load<void(int, int, int, int, unsigned, unsigned, void *)>("glReadPixels");
        read_pixels(0, 0, width_, height_, RGBA, UNSIGNED_BYTE, picture.rgba.data());
        if (unsigned error = load<unsigned()>("glGetError")())
            throw std::runtime_error("OpenGL error " + std::to_string(error));
        for (int y = 0; y < height_ / 2; y++)
            std::swap_ranges(picture.at(0, y), picture.at(0, y) + picture.stride(), picture.at(0, height_ - 1 - y));
        return picture;
    }

  private:
    static constexpr unsigned UNSIGNED_BYTE = 0x1401;
    static constexpr unsigned RGBA = 0x1908;
    static constexpr unsigned RENDERER = 0x1F01;
    static constexpr unsigned COLOR_BUFFER_BIT = 0x4000;
    static constexpr unsigned FRAMEBUFFER = 0x8D40;

    static bool lists(const char *extensions, const char *name) {
        return extensions && std::strstr(extensions, name);
    }

    /// Hardware first, then Mesa's surfaceless platform, which falls back to llvmpipe.
    static std::vector<EGLDisplay> displays() {
        std::vector<EGLDisplay> found;
        const char *extensions = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
        if (lists(extensions, "EGL_EXT_platform_device")) {
            auto query_devices = load<EGLBoolean(EGLint, EGLDeviceEXT *, EGLint *)>("eglQueryDevicesEXT");
            auto query_string = load<const char *(EGLDeviceEXT, EGLint)>("eglQueryDeviceStringEXT");
            EGLDeviceEXT devices[16];
            EGLint count = 0;
            query_devices(16, devices, &count);
            for (EGLint i = 0; i < count; i++) {
                if (lists(query_string(devices[i], EGL_EXTENSIONS), "EGL_MESA_device_software")) continue;
                found.push_back(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr));
            }
        }
        if (lists(extensions, "EGL_MESA_platform_surfaceless"))
            found.push_back(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
        return found;
    }

    bool open(EGLDisplay display) {
        // clang-format off
        const EGLint wanted[] = {
            EGL_SURFACE_TYPE, EGL_PBUFFER_BIT,
            EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
            EGL_RED_SIZE, 8, EGL_GREEN_SIZE, 8, EGL_BLUE_SIZE, 8, EGL_ALPHA_SIZE, 8,
            EGL_DEPTH_SIZE, 24, EGL_STENCIL_SIZE, 8,
            EGL_NONE};
        const EGLint version[] = {
            EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
            EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
            EGL_NONE};
        // clang-format on
        const EGLint size[] = {EGL_WIDTH, width_, EGL_HEIGHT, height_, EGL_NONE};
        if (!eglInitialize(display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API)) return false;

        // Deeper formats are listed first.
        EGLConfig configs[256];
        EGLint count = 0;
        if (!eglChooseConfig(display, wanted, configs, 256, &count)) return false;
        EGLConfig *config = std::find_if(configs, configs + count, [&](EGLConfig candidate) {
            EGLint bits = 0;
            return eglGetConfigAttrib(display, candidate, EGL_RED_SIZE, &bits) && bits == 8;
        });
        if (config == configs + count) return false;

        surface_ = eglCreatePbufferSurface(display, *config, size);
        context_ = eglCreateContext(display, *config, EGL_NO_CONTEXT, version);
        if (!surface_ || !context_ || !eglMakeCurrent(display, surface_, surface_, context_)) {
            eglTerminate(display);
            return false;
        }
        display_ = display;
        bind_framebuffer_ = load<void(unsigned, unsigned)>("glBindFramebuffer");
        viewport_ = load<void(int, int, int, int)>("glViewport");
        clear_color_ = load<void(float, float, float, float)>("glClearColor");
        clear_ = load<void(unsigned)>("glClear");
        finish_ = load<void()>("glFinish");
        return true;
    }

    int width_;
    int height_;
    EGLDisplay display_ = EGL_NO_DISPLAY;
    EGLSurface surface_ = EGL_NO_SURFACE;
    EGLContext context_ = EGL_NO_CONTEXT;
    void (*bind_framebuffer_)(unsigned, unsigned) = nullptr;
    void (*viewport_)(int, int, int, int) = nullptr;
    void (*clear_color_)(float, float, float, float) = nullptr;
    void (*clear_)(unsigned) = nullptr;
    void (*finish_)() = nullptr;
};

} // namespace peers
