"""What belongs to a host: its Vulkan device, images and semaphores, and its windows.

Handles are integers. Touchup cannot check them, so a wrong one crashes as it would in C.
"""

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from . import _abi as abi
from ._abi import WindowSystem
from ._errors import ArgumentError, wrong_type
from ._values import choice, flag, unsigned, utf8, without_nul

_LAYOUT_GENERAL = 1
_SWIZZLES = {"0": 1, "1": 2, "r": 3, "g": 4, "b": 5, "a": 6}


class VulkanRequirements(NamedTuple):
    """What a device needs for a renderer to borrow it. No feature is needed."""

    api_version: int
    """The least `apiVersion` of the instance and of the device."""
    queue_flags: int
    """The VkQueueFlags that the queue's family must have."""
    extensions: tuple[str, ...]
    """Device extensions to enable where the device has them. Exported targets, dma-bufs and sync files need them."""


def vulkan_requirements() -> VulkanRequirements:
    """What a device needs for a renderer to borrow it."""
    raw = abi.TouchupVulkanRequirements()
    abi.touchup_vulkan_get_requirements(ctypes.byref(raw), ctypes.sizeof(raw))
    names = (ctypes.c_char_p * raw.extension_count).from_address(raw.extensions)
    return VulkanRequirements(raw.api_version, raw.queue_flags, tuple(name.decode() for name in names))


@dataclass(frozen=True)
class VulkanDevice:
    """A device for `Renderer(vulkan=...)` to borrow. Close the renderer, its canvases and its targets before it.

    `extensions` are those enabled on it. The last four are addresses in C: the host's vkGetInstanceProcAddr, and, if
    other threads use the queue, functions such as pthread_mutex_lock and pthread_mutex_unlock with their argument.
    """

    instance: int
    physical_device: int
    device: int
    queue_family: int
    queue_index: int = 0
    extensions: Sequence[str] = ()
    get_instance_proc_addr: int = 0
    lock_queue: int = 0
    unlock_queue: int = 0
    user_data: int = 0


@dataclass(frozen=True)
class VulkanAccess:
    """Lends a VkImage for the commands of one call. The layouts are VkImageLayouts, by default the general one.

    The GPU waits on `waits` before it touches the image, and signals `signals` after. Each is a binary semaphore, or
    a pair of a timeline semaphore and its value.

    An image in a layout for presenting gets a canvas's whole picture, unless `unclipped` says that its swapchain was
    made without `clipped`.
    """

    image: int
    old_layout: int = _LAYOUT_GENERAL
    new_layout: int = _LAYOUT_GENERAL
    waits: Sequence[int | tuple[int, int]] = ()
    signals: Sequence[int | tuple[int, int]] = ()
    unclipped: bool = False


@dataclass(frozen=True)
class Window:
    """A host's window, which must outlive its target.

    "xlib" takes a Display and "xcb" a connection as `display`, with `xid`. "wayland" takes a wl_display and a
    wl_surface, "win32" an HINSTANCE and an HWND, and "appkit" only an NSView as `surface`.
    """

    system: WindowSystem
    display: int = 0
    surface: int = 0
    xid: int = 0


class Export(NamedTuple):
    """A dedicated allocation that holds GL_RGBA8 in optimal tiling, for OpenGL to import."""

    fd: int
    """An opaque file descriptor. Import it or close it."""
    size: int
    """The memory's, in bytes."""
    device_uuid: bytes
    """Must equal GL_DEVICE_UUID_EXT."""
    driver_uuid: bytes
    """Must equal GL_DRIVER_UUID_EXT."""


class ExportedSemaphores(NamedTuple):
    """Opaque file descriptors for GL_EXT_semaphore_fd. Import each or close it."""

    ready_fd: int
    """`Target.hand_over` signals this one, and OpenGL waits for it."""
    done_fd: int
    """OpenGL signals this one, and `Target.take_back` waits for it."""


def _pointer(value: Any) -> ctypes.c_void_p:
    """It keeps the value alive, and so does a struct that it is stored in."""
    return ctypes.cast(ctypes.pointer(value), ctypes.c_void_p)


def c_device(device: VulkanDevice) -> ctypes.c_void_p:
    if not isinstance(device, VulkanDevice):
        raise wrong_type("vulkan", device, "a touchup.VulkanDevice")
    raw = abi.vulkan_device()
    for name in ("instance", "physical_device", "device", "get_instance_proc_addr", "lock_queue", "unlock_queue"):
        setattr(raw, name, unsigned(getattr(device, name), f"vulkan.{name}", 64))
    raw.user_data = unsigned(device.user_data, "vulkan.user_data", 64)
    raw.queue_family = unsigned(device.queue_family, "vulkan.queue_family")
    raw.queue_index = unsigned(device.queue_index, "vulkan.queue_index")
    names = [without_nul(utf8(name, "an extension"), "an extension") for name in device.extensions]
    raw.extensions, raw.extension_count = _pointer((ctypes.c_char_p * len(names))(*names)), len(names)
    return _pointer(raw)


def c_access(access: VulkanAccess, name: str) -> ctypes.c_void_p:
    if not isinstance(access, VulkanAccess):
        raise wrong_type(name, access, "a touchup.VulkanAccess")
    raw = abi.vulkan_access()
    raw.image = unsigned(access.image, f"{name}.image", 64)
    raw.old_layout = unsigned(access.old_layout, f"{name}.old_layout")
    raw.new_layout = unsigned(access.new_layout, f"{name}.new_layout")
    raw.waits, raw.wait_count = _semaphores(access.waits, f"{name}.waits")
    raw.signals, raw.signal_count = _semaphores(access.signals, f"{name}.signals")
    raw.unclipped = flag(access.unclipped, f"{name}.unclipped")
    return _pointer(raw)


def _semaphores(semaphores: Sequence[int | tuple[int, int]], name: str) -> tuple[ctypes.c_void_p, int]:
    if not isinstance(semaphores, Sequence):
        raise wrong_type(name, semaphores, "a list of semaphores")
    array = (abi.TouchupVulkanSemaphore * len(semaphores))()
    for raw, given in zip(array, semaphores, strict=True):
        if isinstance(given, tuple) and len(given) == 2:
            raw.semaphore, raw.value, raw.timeline = unsigned(given[0], name, 64), unsigned(given[1], name, 64), 1
        else:
            raw.semaphore = unsigned(given, name, 64)
    return _pointer(array), len(array)


def c_components(components: str | Sequence[int] | None) -> tuple[int, ...]:
    """Four VkComponentSwizzles. None is the identity."""
    if components is None:
        return 0, 0, 0, 0
    if not isinstance(components, str | tuple | list):
        raise wrong_type("components", components, 'four VkComponentSwizzles, or a string such as "rrr1"')
    if len(components) != 4:
        raise ArgumentError(f"components has {len(components)} elements; it must have 4")
    if isinstance(components, str):
        return tuple(choice(letter, _SWIZZLES, "each of components") for letter in components)
    return tuple(unsigned(swizzle, "each of components") for swizzle in components)


def c_window(window: Window) -> ctypes.c_void_p:
    if not isinstance(window, Window):
        raise wrong_type("window", window, "a touchup.Window")
    raw, system = abi.window(), window.system
    raw.system, raw.xid = choice(system, abi.WINDOW_SYSTEM_NAMES, "window.system"), unsigned(window.xid, "window.xid")
    raw.display = unsigned(window.display, "window.display", 64)
    raw.surface = unsigned(window.surface, "window.surface", 64)
    return _pointer(raw)
