// Fences in and out, explicit and implicit.

#include "output.h"
#include "suites.h"
#include "vgem.h"

#include <fcntl.h>
#include <linux/sync_file.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

typedef enum { EXPLICIT, IMPLICIT_WRITE, IMPLICIT_READ } Hold;

static int vgem;

static int milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int)(now.tv_sec * 1000 + now.tv_nsec / 1000000);
}

static bool signals_within(int sync_file, int timeout_ms) {
    return SYSTEM(poll(&(struct pollfd){sync_file, POLLIN, 0}, 1, timeout_ms)) == 1;
}

// Whether a writer of the buffer, or a reader, could start within the time.
static bool is_free_within(int dmabuf, bool for_writer, int timeout_ms) {
    int fences = export_fences(dmabuf, for_writer);
    bool free = signals_within(fences, timeout_ms);
    close(fences);
    return free;
}

// Gives -1 if Touchup does.
static int create_sync_file(void) {
    int32_t sync_file = -2;
    OK(touchup_renderer_create_sync_file(renderer, &sync_file));
    if (sync_file == -1) return -1;
    CHECK(ioctl(sync_file, SYNC_IOC_FILE_INFO, &(struct sync_file_info){0}) == 0);
    CHECK(fcntl(sync_file, F_GETFD) == FD_CLOEXEC);
    return sync_file;
}

static void wait_for_sync_file(void) {
    int sync_file = create_sync_file();
    if (sync_file == -1) return;
    CHECK(signals_within(sync_file, 9000));
    close(sync_file);
}

// Another device that uses a buffer for a while. It is a thread, since Touchup's call may block until it is done.
typedef struct {
    const Buffer *buffer;
    Fence fence;
    int wait_fd, duration_ms;
    // It draws new noise at the last moment. Otherwise it checks that the buffer still equals this.
    const Buffer *unchanged;
    pthread_t thread;
} User;

static void *use_buffer(void *argument) {
    const User *user = argument;
    poll(NULL, 0, user->duration_ms);
    if (user->unchanged)
        SAME_BYTES(user->buffer, user->unchanged);
    else
        fill_buffer(user->buffer);
    CHECK(signal_fence(user->fence));
    return NULL;
}

// `unheld_ms` is what the work took without a fence. Work that ignored the fence would be over long before it signals.
static void start_user(User *user, Hold hold, int plane, int unheld_ms) {
    user->wait_fd = -1;
    user->duration_ms = unheld_ms > 1500 ? 5000 : 300 + 3 * unheld_ms;
    user->fence = hold == EXPLICIT ? new_fence(vgem, &user->wait_fd)
                                   : attach_fence(vgem, user->buffer->planes[plane].fd, hold == IMPLICIT_WRITE);
    CHECK(pthread_create(&user->thread, NULL, use_buffer, user) == 0);
}

// The descriptor is still the host's, and Touchup needs it no longer.
static void close_wait_fd(const User *user) {
    if (user->wait_fd != -1) SYSTEM(close(user->wait_fd));
}

static void an_image_waits_for_the_client(int format, Hold hold, bool creates) {
    Buffer buffer = new_buffer(format, IMAGE_WIDTH, IMAGE_HEIGHT, APART);
    TouchupImage image;
    OK(touchup_image_create_from_dmabuf(buffer.dmabuf, NULL, &image));
    show_image(renderer, image);
    int start = milliseconds();
    OK(touchup_image_update_dmabuf(image, buffer.dmabuf, NULL, TOUCHUP_WHOLE_TARGET, NULL));
    show_image(renderer, image);
    if (creates) OK(touchup_image_destroy(image));

    // On the last plane only, which has a descriptor of its own.
    User client = {.buffer = &buffer};
    start_user(&client, hold, buffer.memory_count - 1, milliseconds() - start);
    TouchupDmabufImageOptions options = TOUCHUP_DMABUF_IMAGE_OPTIONS_INIT;
    options.wait_fd = client.wait_fd;
    OK(creates ? touchup_image_create_from_dmabuf(buffer.dmabuf, &options, &image)
               : touchup_image_update_dmabuf(image, buffer.dmabuf, NULL, TOUCHUP_WHOLE_TARGET, &options));
    close_wait_fd(&client);
    Shown shown = show_image(renderer, image);
    pthread_join(client.thread, NULL);

    TouchupImage twin = new_twin(&buffer, NULL);
    SHOWS_TWIN(&shown, twin, &buffer);
    OK(touchup_image_destroy(twin));
    OK(touchup_image_destroy(image));
    free_buffer(&buffer);
}

static void an_image_does_not_wait_for_other_readers(void) {
    Buffer buffer = new_buffer(XRGB8888, IMAGE_WIDTH, IMAGE_HEIGHT, TIGHT);
    Fence display = attach_fence(vgem, buffer.planes[0].fd, false);
    TouchupImage image;
    OK(touchup_image_create_from_dmabuf(buffer.dmabuf, NULL, &image));
    wait_for_sync_file();
    CHECK(!is_free_within(buffer.planes[0].fd, true, 0));
    CHECK(signal_fence(display));
    SHOWS_BUFFER(image, &buffer);
    OK(touchup_image_destroy(image));
    free_buffer(&buffer);
}

// A buffer with noise, and a scene to paint into it.
typedef struct {
    Buffer buffer, before, after;
    TouchupTarget target;
    TouchupScene scene;
    TouchupCanvas canvas;
    int unheld_ms;
} Job;

static Job new_job(void) {
    Job job = {.buffer = new_buffer(XRGB8888, WIDTH, HEIGHT, PADDED), .canvas = new_canvas(renderer)};
    job.target = new_target(&job.buffer, TOUCHUP_OUTPUT_TRANSFORM_NORMAL);
    job.scene = new_rect_scene(TOUCHUP_BOUNDS(10.5, 8, 70, 61.25), RED);
    TouchupChunk chunk;
    OK(touchup_canvas_add(job.canvas, job.scene, NULL, &chunk));
    // The first time may compile shaders.
    TouchupRenderOptions options = into(&job.buffer);
    OK(touchup_canvas_render(job.canvas, job.target, &options, NO_FRAME));
    submit_all(job.scene, job.target, &job.buffer);
    int start = milliseconds();
    submit_all(job.scene, job.target, &job.buffer);
    job.unheld_ms = milliseconds() - start;
    fill_buffer(&job.buffer);
    job.before = copy_buffer(&job.buffer);
    job.after = expect_scene(&job.buffer, job.scene);
    return job;
}

static void start_job(const Job *job, int wait_fd, bool waits, bool submits) {
    TouchupRenderOptions options = into(&job->buffer);
    options.wait_fd = wait_fd;
    options.wait = waits;
    OK(submits ? touchup_renderer_submit(renderer, job->scene, job->target, NULL, TOUCHUP_WHOLE_TARGET, WHITE, &options,
                                         NO_FRAME)
               : touchup_canvas_render(job->canvas, job->target, &options, NO_FRAME));
}

static void free_job(Job *job) {
    OK(touchup_canvas_destroy(job->canvas));
    OK(touchup_scene_destroy(job->scene));
    OK(touchup_target_destroy(job->target));
    free_buffer(&job->buffer);
    free_buffer(&job->before);
    free_buffer(&job->after);
}

static void a_frame_waits_for_the_display(Hold hold, bool waits, bool submits) {
    Job job = new_job();
    User display = {.buffer = &job.buffer, .unchanged = &job.before};
    start_user(&display, hold, 0, job.unheld_ms);
    start_job(&job, display.wait_fd, waits, submits);
    close_wait_fd(&display);
    if (!waits) wait_for_sync_file();
    SAME_BYTES(&job.buffer, &job.after);
    pthread_join(display.thread, NULL);
    free_job(&job);
}

static void a_signalled_fence_holds_nothing_back(void) {
    Job job = new_job();
    int sync_file;
    CHECK(signal_fence(new_fence(vgem, &sync_file)));
    start_job(&job, sync_file, true, false);
    SAME_BYTES(&job.buffer, &job.after);
    SYSTEM(close(sync_file));
    free_job(&job);
}

// The rest need the driver to export fences that are still pending: see pending_layer.c.

static void a_pending_frame_gives_pending_fences(bool submits) {
    Job job = new_job();
    int fd = job.buffer.planes[0].fd, wait_fd;
    Fence display = new_fence(vgem, &wait_fd);
    start_job(&job, wait_fd, false, submits);
    int first = create_sync_file(), second = create_sync_file();
    CHECK(first >= 0 && second >= 0 && first != second);
    CHECK(!signals_within(first, 200 + job.unheld_ms) && !signals_within(second, 0));
    // Its implicit fence holds back readers too.
    CHECK(!is_free_within(fd, false, 0));
    SAME_BYTES(&job.buffer, &job.before);
    SYSTEM(close(second));

    CHECK(signal_fence(display));
    CHECK(signals_within(first, 5000));
    SAME_BYTES(&job.buffer, &job.after);
    CHECK(is_free_within(fd, true, 5000));
    SYSTEM(close(first));
    SYSTEM(close(wait_fd));
    free_job(&job);
}

static void a_pending_copy_holds_back_only_writers(int format) {
    Buffer buffer = new_buffer(format, IMAGE_WIDTH, IMAGE_HEIGHT, APART);
    TouchupImage image;
    OK(touchup_image_create_from_dmabuf(buffer.dmabuf, NULL, &image));
    SHOWS_BUFFER(image, &buffer);
    TouchupDmabufImageOptions options = TOUCHUP_DMABUF_IMAGE_OPTIONS_INIT;
    Fence client = new_fence(vgem, &options.wait_fd);
    OK(touchup_image_update_dmabuf(image, buffer.dmabuf, NULL, TOUCHUP_WHOLE_TARGET, &options));
    int release = create_sync_file();
    CHECK(release >= 0 && !signals_within(release, 200));
    for (int plane = 0; plane < buffer.memory_count; plane++) {
        CHECK(is_free_within(buffer.planes[plane].fd, false, 0));
        CHECK(!is_free_within(buffer.planes[plane].fd, true, 0));
    }

    // The copy outlives the handle.
    OK(touchup_dmabuf_destroy(buffer.dmabuf));
    buffer.dmabuf = TOUCHUP_NULL(TouchupDmabuf);
    fill_buffer(&buffer);
    TouchupImage twin = new_twin(&buffer, NULL);
    CHECK(signal_fence(client));
    CHECK(is_free_within(buffer.planes[0].fd, true, 5000));
    fill_buffer(&buffer);
    CHECK(signals_within(release, 5000));
    Shown shown = show_image(renderer, image);
    SHOWS_TWIN(&shown, twin, &buffer);

    SYSTEM(close(release));
    SYSTEM(close(options.wait_fd));
    OK(touchup_image_destroy(twin));
    OK(touchup_image_destroy(image));
    free_buffer(&buffer);
}

// A compositor's loop must not stall behind a client that is late.
static void no_call_blocks_behind_a_late_client(void) {
    Job job = new_job();
    Buffer client = new_buffer(ARGB8888, IMAGE_WIDTH, IMAGE_HEIGHT, TIGHT);
    TouchupImage image;
    TouchupChunk chunk;
    OK(touchup_image_create_from_dmabuf(client.dmabuf, NULL, &image));
    TouchupScene scene = new_image_scene(image);
    OK(touchup_canvas_add(job.canvas, scene, NULL, &chunk));
    start_job(&job, -1, true, false);

    Fence late = attach_fence(vgem, client.planes[0].fd, true);
    OK(touchup_image_update_dmabuf(image, client.dmabuf, NULL, TOUCHUP_WHOLE_TARGET, NULL));
    start_job(&job, -1, false, false);
    int frame = create_sync_file();
    CHECK(frame >= 0 && !signals_within(frame, 0));
    fill_buffer(&client);
    CHECK(signal_fence(late));

    TouchupImage twin = new_twin(&client, NULL);
    OK(touchup_scene_draw_image(job.scene, twin, TOUCHUP_BOUNDS(0, 0, IMAGE_WIDTH, IMAGE_HEIGHT), NULL));
    CHECK(signals_within(frame, 5000));
    Buffer expected = expect_scene(&job.buffer, job.scene);
    SAME_BYTES(&job.buffer, &expected);

    SYSTEM(close(frame));
    OK(touchup_scene_destroy(scene));
    OK(touchup_image_destroy(twin));
    OK(touchup_image_destroy(image));
    free_buffer(&expected);
    free_buffer(&client);
    free_job(&job);
}

void test_fences(void) {
    vgem = open_vgem();
    for (Hold hold = EXPLICIT; hold <= IMPLICIT_WRITE; hold++) {
        an_image_waits_for_the_client(ARGB8888, hold, true);
        an_image_waits_for_the_client(ARGB8888, hold, false);
        an_image_waits_for_the_client(YUV420, hold, false);
    }
    an_image_does_not_wait_for_other_readers();
    for (Hold hold = EXPLICIT; hold <= IMPLICIT_READ; hold++) {
        a_frame_waits_for_the_display(hold, false, false);
        a_frame_waits_for_the_display(hold, true, true);
    }
    a_signalled_fence_holds_nothing_back();
    close(vgem);
}

void test_pending_fences(void) {
    vgem = open_vgem();
    a_pending_frame_gives_pending_fences(false);
    a_pending_frame_gives_pending_fences(true);
    a_pending_copy_holds_back_only_writers(ARGB8888);
    a_pending_copy_holds_back_only_writers(YUV420);
    no_call_blocks_behind_a_late_client();
    close(vgem);
}
