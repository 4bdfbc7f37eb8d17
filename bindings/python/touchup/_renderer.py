"""Renderers."""

import os
from collections.abc import Mapping
from ctypes import byref, c_bool, c_int32, c_uint32, c_uint64, sizeof
from itertools import count, takewhile
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _abi as abi
from ._abi import AlphaMode, Backend, BlendSpace, OutputTransform, PipelineBuild, PixelFormat
from ._arrays import listed
from ._canvas import Canvas
from ._color import ColorLike, c_color
from ._color_space import ColorSpaceLike, set_spaces
from ._dmabuf import Dmabuf
from ._embedding import Embedding
from ._errors import ArgumentError, ForkError, wrong_type
from ._fork import skip_inherited_exit_handlers
from ._frame import Frame, Profile, render_options, render_to_the_end
from ._geometry import address, pixel_rects
from ._hosts import VulkanAccess, VulkanDevice, c_device
from ._object import handle_of
from ._pixels import Pixels, c_pixels, format_of, from_pillow, is_pillow_image
from ._reports import FrameMetrics, OffscreenRenderTiming
from ._scene import Scene
from ._target import Target, target_options
from ._values import FileName, choice, file_name, flag, name_of, number, unsigned, utf8, without_nul

if TYPE_CHECKING:
    import PIL.Image

_ROUTE_MODES = {None: abi.ROUTE_MODE_AUTO, True: abi.ROUTE_MODE_ON, False: abi.ROUTE_MODE_OFF}


class PipelineInfo(NamedTuple):
    """How far a renderer's pipelines are: all zeros on the CPU."""

    missing: int
    """The pipelines that are not built yet."""
    stalls: int
    """How often a frame has had to build a pipeline, or wait for one."""
    cached_bytes: int
    """What was read from the cache's folder, and passed its check."""


class Renderer(Embedding):
    """One device, with its pipelines and caches. Any number of threads may use it, but a forked child may not.

    `backend` "auto" is a hardware GPU where there is one, else the CPU. `threads` work on the CPU: by default one
    for each core. The GPU's working buffers start at `initial_buffer_bytes`, and a frame that would take them past
    `max_buffer_bytes` is split. Its canvases and targets keep the device open after it is closed.

    `memory_budget` is the most GPU memory to hold, in bytes, targets included. `host_cache_budget` is the host memory
    for prepared chunks past which the least recently painted are evicted. `routes` forces routes on or off by name, as
    `set_route` does.

    `low_power` prefers an integrated GPU, and `vendor_id` and `device_id` ask for one by its PCI ids, or `drm_device`
    by the `st_rdev` of its node. `pipeline_build` says when pipelines are built, and `pipeline_cache` names a folder
    that keeps them between runs. `vulkan` is a host's device to borrow.
    """

    _destroy = abi.touchup_renderer_destroy
    _gpu_process: ClassVar[int | None] = None
    """The process that has opened a GPU. Drivers cannot be used in its forks, even through a new device."""

    def __init__(
        self,
        backend: Backend = "auto",
        memory_budget: int | None = None,
        routes: Mapping[str, bool | None] | None = None,
        *,
        threads: int | None = None,
        initial_buffer_bytes: int | None = None,
        max_buffer_bytes: int | None = None,
        low_power: bool = False,
        vendor_id: int | None = None,
        device_id: int | None = None,
        pipeline_build: PipelineBuild = "auto",
        pipeline_cache: FileName | None = None,
        vulkan: VulkanDevice | None = None,
        host_cache_budget: int | None = None,
        drm_device: int | None = None,
    ) -> None:
        options, handle = abi.renderer_options(), abi.TouchupRenderer()
        options.backend = _usable_backend(backend, vulkan)
        options.threads = _or_default(threads, "threads", 32)
        options.initial_buffer_bytes = _or_default(initial_buffer_bytes, "initial_buffer_bytes", 64)
        options.max_buffer_bytes = _or_default(max_buffer_bytes, "max_buffer_bytes", 64)
        options.memory_budget = _or_default(memory_budget, "memory_budget", 64)
        options.host_cache_budget = _or_default(host_cache_budget, "host_cache_budget", 64)
        options.low_power = flag(low_power, "low_power")
        options.vendor_id = _or_default(vendor_id, "vendor_id", 32)
        options.device_id = _or_default(device_id, "device_id", 32)
        options.drm_device = _or_default(drm_device, "drm_device", 64)
        options.pipeline_build = choice(pipeline_build, abi.PIPELINE_BUILD_NAMES, "pipeline_build")
        options.pipeline_cache = None if pipeline_cache is None else file_name(pipeline_cache, "pipeline_cache")
        options.vulkan = None if vulkan is None else c_device(vulkan)
        if memory_budget == 0:
            raise ArgumentError("memory_budget is 0; it must be a number of bytes, or None for no limit")
        if host_cache_budget == 0:
            raise ArgumentError("host_cache_budget is 0; it must be a number of bytes, or None for the default")
        if not isinstance(routes, Mapping | None):
            raise wrong_type("routes", routes, "a dict from names to True, False or None")
        abi.touchup_renderer_create(abi.VERSION, byref(options), byref(handle))
        self._adopt(handle)
        self._note_device()
        for name, is_taken in (routes or {}).items():
            self.set_route(name, is_taken)

    def _note_device(self) -> None:
        if self.backend == "gpu":
            Renderer._gpu_process = os.getpid()

    def _info(self) -> abi.TouchupRendererInfo:
        return self._report(abi.touchup_renderer_get_info, abi.TouchupRendererInfo())

    @property
    def backend(self) -> Backend:
        """The back end in use: "gpu" or "cpu"."""
        return name_of(self._info().backend, abi.BACKEND_NAMES)

    @property
    def device_name(self) -> str:
        """What its device calls itself."""
        return str(self._info().device_name, "utf-8", "replace")

    @property
    def device_ids(self) -> tuple[int, int]:
        """The GPU's PCI vendor id and device id, or zeros."""
        info = self._info()
        return info.vendor_id, info.device_id

    @property
    def drm_device(self) -> int | None:
        """The `st_rdev` of the GPU's render node, if its driver names one."""
        return int(self._info().drm_device) or None

    @property
    def pipeline_info(self) -> PipelineInfo:
        """How far its pipelines are."""
        info = self._report(abi.touchup_renderer_get_pipeline_info, abi.TouchupPipelineInfo())
        return PipelineInfo(info.missing, info.stalls, info.cached_bytes)

    @property
    def host_cache_bytes(self) -> int:
        """The host memory that prepared chunks take, which `host_cache_budget` is compared with."""
        count = c_uint64()
        abi.touchup_renderer_get_host_cache_bytes(self._handle(), byref(count))
        return count.value

    @property
    def threads(self) -> int:
        """Threads for work on the CPU."""
        return int(self._info().threads)

    @property
    def metrics(self) -> FrameMetrics:
        """Memory and submissions as they stand now. It never waits for the GPU."""
        return FrameMetrics._from_c(self._report(abi.touchup_renderer_get_metrics, abi.TouchupFrameMetrics()))

    @property
    def routes(self) -> Mapping[str, bool | None]:
        """Every route by name, with what `set_route` last gave it. It is a read-only snapshot."""
        routes, mode = {}, c_uint32()
        for name in takewhile(bool, map(abi.touchup_route_name, count())):
            abi.touchup_renderer_get_route(self._handle(), name, byref(mode))
            routes[name.decode()] = next(taken for taken, known in _ROUTE_MODES.items() if known == mode.value)
        return MappingProxyType(routes)

    def set_route(self, name: str, taken: bool | None) -> None:
        """Force a route on or off for later frames, or with None leave it to Touchup. No route changes a pixel."""
        mode = _ROUTE_MODES[None if taken is None else flag(taken, f"route {name!r}")]
        abi.touchup_renderer_set_route(self._handle(), without_nul(utf8(name, "a route's name"), "route"), mode)

    def trim(self) -> None:
        """Wait for the frames in flight, and free all memory but the targets'. Later frames prepare it again."""
        abi.touchup_renderer_trim(self._handle())

    def recover(self, backend: Backend = "auto", vulkan: VulkanDevice | None = None) -> None:
        """Move to a new device or to the CPU: after `DeviceLostError` or `OutOfMemoryError`, or at any other time.

        Every object stays valid. Targets that wrap no array lose their pixels, which a canvas's next render paints
        again. An exported target must be exported again, and a Vulkan image updated in whole.
        """
        device = None if vulkan is None else c_device(vulkan)
        abi.touchup_renderer_recover(self._handle(), _usable_backend(backend, vulkan), device)
        self._note_device()

    def lose_device(self) -> None:
        """Lose the device, to test a program's recovery. It does nothing on the CPU."""
        abi.touchup_renderer_lose_device(self._handle())

    def cancel(self) -> None:
        """Stop the renders under way on other threads. They raise `CancelledError`, and their damage stays pending."""
        abi.touchup_renderer_cancel(self._handle())

    def set_timeout(self, timeout: float | None) -> None:
        """Have a render or a read raise `WaitTimeoutError` once a wait for the GPU has taken this many seconds."""
        abi.touchup_renderer_set_timeout(self._handle(), _nanoseconds(timeout))

    def time_ns(self) -> int:
        """Read the monotonic clock that the timestamps of `FrameMetrics` are on."""
        now = c_uint64()
        abi.touchup_renderer_get_time(self._handle(), byref(now))
        return now.value

    def canvas(
        self,
        width: int,
        height: int,
        background: ColorLike = "white",
        *,
        format: PixelFormat = "rgba8",
        alpha: AlphaMode = "straight",
        color_space: ColorSpaceLike | None = None,
        blend_space: BlendSpace = "srgb",
    ) -> Canvas:
        """An empty canvas. The keywords are those of its own target."""
        options, handle = abi.canvas_options(), abi.TouchupCanvas()
        options.background = c_color(background, "background")
        options.format, options.alpha = _layout(format, alpha)
        set_spaces(options, color_space, blend_space)
        size = unsigned(width, "width"), unsigned(height, "height")
        abi.touchup_canvas_create(self._handle(), *size, byref(options), byref(handle))
        return Canvas._new(handle)

    def target(
        self,
        width: int,
        height: int,
        *,
        format: PixelFormat = "rgba8",
        alpha: AlphaMode = "straight",
        output_transform: OutputTransform = "normal",
        color_space: ColorSpaceLike | None = None,
        blend_space: BlendSpace = "srgb",
    ) -> Target:
        """An offscreen target, transparent at first. Its size and rectangles are those after `output_transform`.

        `color_space` says what its values mean, by default sRGB. `blend_space="linear"` mixes colours as light mixes.
        """
        options = target_options(abi.TARGET_KIND_OFFSCREEN, alpha, output_transform, blend_space, color_space, format)
        return self._new_target(width, height, options)

    def wrap(
        self,
        pixels: "Pixels | PIL.Image.Image",
        *,
        format: PixelFormat | None = None,
        alpha: AlphaMode = "straight",
        output_transform: OutputTransform = "normal",
        color_space: ColorSpaceLike | None = None,
        blend_space: BlendSpace = "srgb",
    ) -> Target:
        """A target that renders straight into a height x width x 4 array, or into a copy of a Pillow image.

        `format` defaults to RGBA in the array's type: uint8, uint16 or float16. Pixels outside a render's damage keep
        their values. After writing some yourself, call `Target.invalidate`.
        """
        array: Any = pixels
        format = format_of(pixels) if format is None else format
        options = target_options(abi.TARGET_KIND_HOST_MEMORY, alpha, output_transform, blend_space, color_space, format)
        if is_pillow_image(pixels):
            if _layout(format, alpha) != _layout("rgba8", "straight"):
                raise ArgumentError('a Pillow image is wrapped as "rgba8" with "straight" alpha')
            array = from_pillow(pixels)
        c_pixels(array, "pixels", format)
        height, width = array.shape[:2]
        return self._new_target(width, height, options, array.view())

    def submit(
        self,
        scene: Scene,
        target: Target,
        damage: ArrayLike | None = None,
        background: ColorLike | None = "white",
        profile: Profile = False,
        *,
        wait: bool = True,
        highlight: bool = False,
        max_rects: int | None = None,
        pixels: Pixels | None = None,
        age: int | None = None,
        vulkan: VulkanAccess | None = None,
        dmabuf: Dmabuf | None = None,
        wait_fd: int | None = None,
    ) -> Frame:
        """Draw `scene` over `background` into exactly the pixels of `target` that the rectangles of `damage` cover.

        None is everything, and an empty list nothing. Rectangles may overlap or stick out, and fractions round
        outwards. With `background=None`, the scene goes over the pixels that are there. The other options
        are as in `Canvas.render`.
        """
        handles = self._handle(), handle_of(scene, Scene, "scene"), handle_of(target, Target, "target")
        (rects, length), frame, is_over = pixel_rects(damage, "damage"), Frame._to_fill(), background is None
        buffer = target._host_pixels(pixels), age, max_rects, vulkan, dmabuf, wait_fd
        # Drawing over a part that is done would draw it twice.
        options = render_options(False, profile, wait, highlight, *buffer, can_repeat=not is_over)
        if background is None:
            abi.touchup_renderer_submit_over(*handles, address(rects), length, options, frame._raw)
        else:
            color = c_color(background, "background")
            render_to_the_end(abi.touchup_renderer_submit, *handles, address(rects), length, color, options, frame._raw)
        return frame

    def poll(self, frame: Frame | int) -> bool:
        """Whether a frame, or the one with this id, has finished. It never waits."""
        is_finished = c_bool()
        abi.touchup_renderer_poll(self._handle(), _submission_id(frame), byref(is_finished))
        return is_finished.value

    def wait(self, frame: Frame | int, timeout: float | None = None) -> None:
        """Wait until a frame has finished, or raise `WaitTimeoutError` after `timeout` seconds."""
        abi.touchup_renderer_wait(self._handle(), _submission_id(frame), _nanoseconds(timeout))

    def completion_fd(self, frame: Frame | int) -> int:
        """A file descriptor that polls readable once a frame has finished. Close it with `os.close`. Unix only."""
        fd = c_int32()
        abi.touchup_renderer_create_completion_fd(self._handle(), _submission_id(frame), byref(fd))
        return fd.value

    def timing(self, frame: Frame | int) -> OffscreenRenderTiming | None:
        """What one of the newest 1,024 profiled frames cost, or None while it is in flight. It never waits."""
        # A frame without damage has its own timing, and an earlier frame's id.
        if isinstance(frame, Frame) and frame.timing is not None:
            return frame.timing
        is_ready, raw = c_bool(), abi.TouchupOffscreenRenderTiming()
        abi.touchup_renderer_poll_timing(
            self._handle(), _submission_id(frame), byref(is_ready), byref(raw), sizeof(raw)
        )
        return OffscreenRenderTiming._from_c(raw) if is_ready else None

    def trace(self) -> str:
        """The newest 1,024 profiled frames, as a JSON trace that Perfetto opens."""
        return listed(abi.touchup_renderer_encode_trace, np.uint8, 1 << 16, self._handle()).tobytes().decode()

    def save_trace(self, file: FileName) -> None:
        """Write `trace` to a file."""
        abi.touchup_renderer_save_trace(self._handle(), file_name(file, "file"))

    def _describe(self) -> str:
        return f"{self.backend}: {self.device_name}"


def _usable_backend(backend: Backend, vulkan: VulkanDevice | None) -> int:
    chosen = choice(backend, abi.BACKEND_NAMES, "backend")
    if Renderer._gpu_process in (None, os.getpid()):
        return chosen
    if backend == "gpu" or vulkan is not None:
        raise ForkError('the GPU was opened before the process forked; use "cpu", or the "spawn" start method')
    skip_inherited_exit_handlers()
    return abi.BACKEND_CPU


def _nanoseconds(timeout: float | None) -> int:
    nanoseconds = abi.WAIT_FOREVER if timeout is None else number(timeout, "timeout") * 1e9
    if not nanoseconds >= 0:
        raise ArgumentError(f"timeout is {timeout}; it must be 0 or more, or None")
    return int(min(nanoseconds, abi.WAIT_FOREVER))


def _or_default(value: int | None, name: str, bits: int) -> int:
    """C takes 0 for the default."""
    return 0 if value is None else unsigned(value, name, bits)


def _layout(format: PixelFormat, alpha: AlphaMode) -> tuple[int, int]:
    return choice(format, abi.PIXEL_FORMAT_NAMES, "format"), choice(alpha, abi.ALPHA_MODE_NAMES, "alpha")


def _submission_id(frame: Frame | int) -> int:
    return frame.id if isinstance(frame, Frame) else unsigned(frame, "frame", 64)
