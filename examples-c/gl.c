// Samples a Touchup target as a texture of OpenGL ES, through EGL and with no display.
//
// Usage: gl FONT_FILE PREFIX [upload]
// It shares the target's memory where the drivers can, with semaphores if they have those too. Otherwise, or if told
// to, it uploads the damage. Saves what GL drew as PREFIX.png, and the picture alone as PREFIX-picture.png.

#define _POSIX_C_SOURCE 200809L
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <GLES2/gl2ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <touchup.h>
#include <unistd.h>

enum { WIDTH = 500, HEIGHT = 300, FRAMES = 30, TARGETS = 3 };

#define NEED(condition, message) ((condition) ? (void)0 : (fprintf(stderr, "%s\n", message), exit(1)))
#define TRY(call) NEED((call) == TOUCHUP_STATUS_OK, touchup_last_error())
#define LOAD(type, name) type name = (type)eglGetProcAddress(#name)

static TouchupRenderer renderer;
static TouchupCanvas canvas;
static TouchupChunk ball;
static TouchupFrame frame;
static uint8_t pixels[HEIGHT][WIDTH][4];

// The host: a context, a framebuffer, and a program that blends a texture over it.
static void start_gl(void) {
    LOAD(PFNEGLQUERYDEVICESEXTPROC, eglQueryDevicesEXT);
    EGLDeviceEXT device;
    EGLint count = 0, version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    NEED(eglQueryDevicesEXT && eglQueryDevicesEXT(1, &device, &count) && count == 1, "EGL has no device");
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    NEED(eglInitialize(display, NULL, NULL), "EGL cannot start");
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    NEED(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context), "there is no OpenGL ES 3");

    GLuint framebuffer, color, program = glCreateProgram();
    glGenRenderbuffers(1, &color), glBindRenderbuffer(GL_RENDERBUFFER, color);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, WIDTH, HEIGHT);
    glGenFramebuffers(1, &framebuffer), glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color);
    const char *sources[] = {
        "#version 300 es\n out vec2 place;"
        "void main() { place = vec2(gl_VertexID & 2, 2 * (gl_VertexID & 1)); gl_Position = vec4(2. * place - 1., 0, "
        "1); }",
        "#version 300 es\n precision highp float; uniform highp sampler2D picture; in vec2 place; out vec4 color;"
        "void main() { color = texture(picture, place); }"};
    for (int stage = 0; stage < 2; stage++) {
        GLuint shader = glCreateShader(stage ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &sources[stage], NULL), glCompileShader(shader), glAttachShader(program, shader);
    }
    glLinkProgram(program), glUseProgram(program), glViewport(0, 0, WIDTH, HEIGHT);
    glEnable(GL_BLEND), glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA), glClearColor(0.2f, 0.4f, 0.6f, 1);
}

static GLuint bind_new_texture(void) {
    GLuint texture;
    glGenTextures(1, &texture), glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

static void draw_bound_texture(void) {
    glClear(GL_COLOR_BUFFER_BIT), glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void move_ball(int number) {
    TRY(touchup_chunk_set_transform(ball, TOUCHUP_TRANSLATE(10 * number, 0)));
}

static bool has_extension(const char *name) {
    return strstr((const char *)glGetString(GL_EXTENSIONS), name) != NULL;
}

// Makes a target and a texture of one memory. Returns 0 if the drivers cannot.
static GLuint import_target(TouchupTarget *target) {
    TouchupTargetOptions options = TOUCHUP_TARGET_OPTIONS_INIT;
    options.kind = TOUCHUP_TARGET_KIND_EXPORTED;
    if (!has_extension("GL_EXT_memory_object_fd")) return 0;
    if (touchup_target_create(renderer, WIDTH, HEIGHT, &options, target) != TOUCHUP_STATUS_OK) return 0;
    TouchupExport memory;
    TRY(touchup_target_export(*target, &memory, sizeof memory));

    LOAD(PFNGLGETUNSIGNEDBYTEVEXTPROC, glGetUnsignedBytevEXT);
    LOAD(PFNGLGETUNSIGNEDBYTEI_VEXTPROC, glGetUnsignedBytei_vEXT);
    GLubyte device[GL_UUID_SIZE_EXT], driver[GL_UUID_SIZE_EXT];
    glGetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, device), glGetUnsignedBytevEXT(GL_DRIVER_UUID_EXT, driver);
    if (memcmp(device, memory.device_uuid, sizeof device) || memcmp(driver, memory.driver_uuid, sizeof driver)) {
        close(memory.fd);
        TRY(touchup_target_destroy(*target));
        return 0;
    }

    LOAD(PFNGLCREATEMEMORYOBJECTSEXTPROC, glCreateMemoryObjectsEXT);
    LOAD(PFNGLMEMORYOBJECTPARAMETERIVEXTPROC, glMemoryObjectParameterivEXT);
    LOAD(PFNGLIMPORTMEMORYFDEXTPROC, glImportMemoryFdEXT);
    LOAD(PFNGLTEXSTORAGEMEM2DEXTPROC, glTexStorageMem2DEXT);
    GLuint object, texture = bind_new_texture();
    glCreateMemoryObjectsEXT(1, &object);
    glMemoryObjectParameterivEXT(object, GL_DEDICATED_MEMORY_OBJECT_EXT, &(GLint){GL_TRUE});
    glImportMemoryFdEXT(object, memory.bytes, GL_HANDLE_TYPE_OPAQUE_FD_EXT, memory.fd);
    glTexStorageMem2DEXT(GL_TEXTURE_2D, 1, GL_RGBA8, WIDTH, HEIGHT, object, 0);
    return texture;
}

static GLuint import_semaphore(int fd) {
    LOAD(PFNGLGENSEMAPHORESEXTPROC, glGenSemaphoresEXT);
    LOAD(PFNGLIMPORTSEMAPHOREFDEXTPROC, glImportSemaphoreFdEXT);
    GLuint semaphore;
    glGenSemaphoresEXT(1, &semaphore);
    glImportSemaphoreFdEXT(semaphore, GL_HANDLE_TYPE_OPAQUE_FD_EXT, fd);
    return semaphore;
}

// Touchup and GL take turns at one target, and only the GPU waits.
static bool run_on_semaphores(void) {
    if (!has_extension("GL_EXT_semaphore_fd")) return false;
    TouchupTarget target;
    const GLuint texture = import_target(&target);
    if (!texture) return false;
    TouchupExportedSemaphores exported;
    if (touchup_target_export_semaphores(target, &exported, sizeof exported) != TOUCHUP_STATUS_OK) {
        glDeleteTextures(1, &texture);
        TRY(touchup_target_destroy(target));
        return false;
    }
    const GLuint ready = import_semaphore(exported.ready_fd), done = import_semaphore(exported.done_fd);

    LOAD(PFNGLWAITSEMAPHOREEXTPROC, glWaitSemaphoreEXT);
    LOAD(PFNGLSIGNALSEMAPHOREEXTPROC, glSignalSemaphoreEXT);
    const GLenum layout = GL_LAYOUT_GENERAL_EXT;
    TouchupRenderOptions options = TOUCHUP_RENDER_OPTIONS_INIT;
    options.wait = 0;
    for (int number = 0; number < FRAMES; number++) {
        move_ball(number);
        TRY(touchup_canvas_render(canvas, target, &options, frame));
        TRY(touchup_target_hand_over(target));
        glWaitSemaphoreEXT(ready, 0, NULL, 1, &texture, &layout);
        draw_bound_texture();
        glSignalSemaphoreEXT(done, 0, NULL, 1, &texture, &layout);
        glFlush();
        TRY(touchup_target_take_back(target));
    }
    TRY(touchup_target_destroy(target));
    printf("shared memory and semaphores with %s\n", glGetString(GL_RENDERER));
    return true;
}

// For drivers without semaphores, such as Mesa's in software. Touchup paints one target while GL samples the one
// before, so each wait is for work of an earlier frame.
static bool run_on_fences(void) {
    TouchupTarget targets[TARGETS];
    GLuint textures[TARGETS];
    for (int index = 0; index < TARGETS; index++)
        if (!(textures[index] = import_target(&targets[index]))) return false;
    GLsync sampled[TARGETS] = {0};
    TouchupRenderOptions options = TOUCHUP_RENDER_OPTIONS_INIT;
    options.wait = 0;
    TouchupFrameInfo info = {0};
    for (int number = 0; number <= FRAMES; number++) {
        const int next = number % TARGETS, last = (number + TARGETS - 1) % TARGETS;
        const uint64_t last_submission = info.submission_id;
        if (sampled[next]) {
            while (glClientWaitSync(sampled[next], GL_SYNC_FLUSH_COMMANDS_BIT, 1000000000) == GL_TIMEOUT_EXPIRED) {
            }
            glDeleteSync(sampled[next]);
        }
        if (number < FRAMES) move_ball(number);
        TRY(touchup_canvas_render(canvas, targets[next], &options, frame));
        TRY(touchup_frame_get_info(frame, &info, sizeof info));

        TRY(touchup_renderer_wait(renderer, last_submission, TOUCHUP_WAIT_FOREVER));
        glBindTexture(GL_TEXTURE_2D, textures[last]), draw_bound_texture();
        sampled[last] = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    }
    glFinish();
    for (int index = 0; index < TARGETS; index++) TRY(touchup_target_destroy(targets[index]));
    printf("shared memory with %s\n", glGetString(GL_RENDERER));
    return true;
}

// This works on any driver and on either back end.
static void run_on_uploads(void) {
    TouchupTarget target;
    TouchupTargetOptions in_memory = TOUCHUP_TARGET_OPTIONS_INIT;
    in_memory.kind = TOUCHUP_TARGET_KIND_HOST_MEMORY;
    TRY(touchup_target_create(renderer, WIDTH, HEIGHT, &in_memory, &target));
    bind_new_texture(), glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, WIDTH, HEIGHT);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, WIDTH);

    TouchupRect damage[16];
    TouchupRenderOptions options = TOUCHUP_RENDER_OPTIONS_INIT;
    options.pixels = (TouchupPixels){pixels, sizeof pixels, 0}, options.max_rects = 16;
    long uploaded = 0;
    for (int number = 0; number < FRAMES; number++) {
        size_t count;
        move_ball(number);
        TRY(touchup_canvas_render(canvas, target, &options, frame));
        TRY(touchup_frame_get_damage(frame, damage, options.max_rects, &count));
        for (const TouchupRect *rect = damage; rect < damage + count; rect++) {
            const int x = rect->x0, y = rect->y0, width = rect->x1 - x, height = rect->y1 - y;
            glTexSubImage2D(GL_TEXTURE_2D, 0, x, y, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels[y][x]);
            uploaded += width * height;
        }
        draw_bound_texture();
    }
    TRY(touchup_target_destroy(target));
    printf("uploaded %ld pixels to %s\n", uploaded, glGetString(GL_RENDERER));
}

// Saves the canvas's own target, with the scene in it if there is one, and otherwise the canvas.
static void save(const char *prefix, const char *suffix, const TouchupScene *scene) {
    char file_name[4096];
    TouchupTarget own;
    snprintf(file_name, sizeof file_name, "%s%s.png", prefix, suffix);
    TRY(touchup_canvas_get_target(canvas, &own));
    TRY(scene ? touchup_renderer_submit(renderer, *scene, own, NULL, TOUCHUP_WHOLE_TARGET, TOUCHUP_RGB(0, 0, 0), NULL,
                                        frame)
              : touchup_canvas_render(canvas, own, NULL, frame));
    TRY(touchup_target_save_png(own, file_name));
}

int main(int argc, char **argv) {
    NEED(argc >= 3, "usage: gl FONT_FILE PREFIX [upload]");
    start_gl();
    TouchupRendererOptions options = TOUCHUP_RENDERER_OPTIONS_INIT;
    options.backend = argc > 3 ? TOUCHUP_BACKEND_AUTO : TOUCHUP_BACKEND_GPU;
    TRY(touchup_renderer_create(TOUCHUP_VERSION, &options, &renderer));
    TRY(touchup_canvas_create(renderer, WIDTH, HEIGHT, NULL, &canvas));
    TRY(touchup_frame_create(&frame));

    TouchupFont font;
    TouchupScene scene;
    TouchupChunk card;
    TRY(touchup_font_create_from_file(argv[1], 0, &font));
    TRY(touchup_scene_create(&scene));
    TRY(touchup_scene_fill_rounded_rect(scene, TOUCHUP_BOUNDS(30, 30, 470, 270), 20, TOUCHUP_RGBA(0, 0, 0, 128), NULL));
    TRY(touchup_scene_draw_text(scene, font, 32, "A GL texture", TOUCHUP_NUL_TERMINATED, TOUCHUP_POINT(60, 90),
                                TOUCHUP_RGB(255, 255, 255), NULL));
    TRY(touchup_canvas_add(canvas, scene, NULL, &card));
    TRY(touchup_scene_clear(scene));
    TRY(touchup_scene_fill_circle(scene, TOUCHUP_POINT(100, 190), 30, TOUCHUP_RGB(255, 208, 64), NULL));
    TRY(touchup_canvas_add(canvas, scene, NULL, &ball));

    if (argc > 3 || !(run_on_semaphores() || run_on_fences())) run_on_uploads();

    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    NEED(glGetError() == GL_NO_ERROR, "OpenGL reported an error");
    TouchupImage screenshot;
    TouchupImageData data = TOUCHUP_IMAGE_DATA_INIT;
    data.pixels = pixels, data.length = sizeof pixels;
    TRY(touchup_image_create(WIDTH, HEIGHT, &data, &screenshot));
    TRY(touchup_scene_draw_image(scene, screenshot, TOUCHUP_BOUNDS(0, 0, WIDTH, HEIGHT), NULL));
    save(argv[2], "-picture", NULL), save(argv[2], "", &scene);
    TRY(touchup_canvas_destroy(canvas));
    TRY(touchup_renderer_destroy(renderer));
}
