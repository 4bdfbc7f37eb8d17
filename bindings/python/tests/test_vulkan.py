"""A host's Vulkan device, made with ctypes."""

import ctypes
import os
import struct
import tempfile
from ctypes import addressof, byref, c_uint32, c_uint64, c_void_p
from dataclasses import replace
from typing import Any

import numpy as np
import pytest

import touchup

VULKAN, LIBC = ctypes.CDLL("libvulkan.so.1"), ctypes.CDLL(None)
BGRA_SRGB, UNDEFINED, GENERAL = 50, 0, 1
R8, RGBA = 9, 37
TRANSFERS, SAMPLED, STORAGE = 3, 4, 8
SIDE = 64


def c_struct(kind, layout, *values, following=None):
    """A struct of Vulkan: its sType, its pNext, and then these fields."""
    return ctypes.create_string_buffer(
        struct.pack(f"IP{layout}", kind, addressof(following) if following else 0, *values)
    )


class Host:
    def __init__(self):
        needs, self.instance, self.physical, self.device = touchup.vulkan_requirements(), *(c_void_p() for _ in "123")
        application = c_struct(0, "PIPII", 0, 0, 0, 0, needs.api_version)
        info = c_struct(1, "IPIPIP", 0, addressof(application), 0, 0, 0, 0)
        assert VULKAN.vkCreateInstance(info, None, byref(self.instance)) == 0
        assert VULKAN.vkEnumeratePhysicalDevices(self.instance, byref(c_uint32(1)), byref(self.physical)) >= 0
        priority, name = ctypes.c_float(1), ctypes.c_char_p(needs.extensions[0].encode())
        queue, timelines = c_struct(2, "IIIP", 0, 0, 1, addressof(priority)), c_struct(1000207000, "I", 1)
        info = c_struct(3, "IIPIPIPP", 0, 1, addressof(queue), 0, 0, 1, addressof(name), 0, following=timelines)
        assert VULKAN.vkCreateDevice(self.physical, info, None, byref(self.device)) == 0
        self.mutex = ctypes.create_string_buffer(64)
        functions = VULKAN.vkGetInstanceProcAddr, LIBC.pthread_mutex_lock, LIBC.pthread_mutex_unlock
        addresses = [ctypes.cast(function, c_void_p).value for function in functions]
        handles = self.instance.value, self.physical.value, self.device.value
        self.description = touchup.VulkanDevice(*handles, 0, 0, needs.extensions[:1], *addresses, addressof(self.mutex))

    def create(self, function, info):
        handle = c_uint64()
        assert function(self.device, info, None, byref(handle)) == 0
        return handle

    def image(self, format=BGRA_SRGB, usage=TRANSFERS):
        """One in linear tiling, and its pixels. Rows of this size have no padding."""
        info = c_struct(14, "13IPI", 0, 1, format, SIDE, SIDE, 1, 1, 1, 1, 1, usage, 0, 0, 0, UNDEFINED)
        image, needs = self.create(VULKAN.vkCreateImage, info), (c_uint64 * 3)()
        VULKAN.vkGetImageMemoryRequirements(self.device, image, needs)
        VULKAN.vkGetPhysicalDeviceMemoryProperties(self.physical, offer := (c_uint32 * 256)())
        kind = next(index for index in range(offer[0]) if needs[2] >> index & 1 and offer[1 + 2 * index] & 6 == 6)
        memory = self.create(VULKAN.vkAllocateMemory, c_struct(5, "QI", needs[0], kind))
        assert VULKAN.vkBindImageMemory(self.device, image, memory, c_uint64()) == 0
        at = c_void_p()
        assert VULKAN.vkMapMemory(self.device, memory, c_uint64(), c_uint64(needs[0]), 0, byref(at)) == 0
        shape = (SIDE, SIDE) if format == R8 else (SIDE, SIDE, 4)
        return image.value, np.ctypeslib.as_array(ctypes.cast(at, ctypes.POINTER(ctypes.c_uint8)), shape)

    def general_image(self, format, usage):
        """The same, in the general layout."""
        image, pixels = self.image(format, usage)
        pool, commands = self.create(VULKAN.vkCreateCommandPool, c_struct(39, "II", 0, 0)), c_void_p()
        assert VULKAN.vkAllocateCommandBuffers(self.device, c_struct(40, "QII", pool.value, 0, 1), byref(commands)) == 0
        assert VULKAN.vkBeginCommandBuffer(commands, c_struct(42, "IP", 0, 0)) == 0
        barrier = c_struct(45, "6IQ5I", 0, 0, UNDEFINED, GENERAL, 0, 0, image, 1, 0, 1, 0, 1)
        VULKAN.vkCmdPipelineBarrier(commands, 0x10000, 0x10000, 0, 0, None, 0, None, 1, barrier)
        assert VULKAN.vkEndCommandBuffer(commands) == 0
        VULKAN.vkGetDeviceQueue(self.device, 0, 0, byref(queue := c_void_p()))
        batch = c_struct(4, "IPPIPIP", 0, 0, 0, 1, addressof(commands), 0, 0)
        LIBC.pthread_mutex_lock(self.mutex)
        results = VULKAN.vkQueueSubmit(queue, 1, batch, c_uint64()), VULKAN.vkQueueWaitIdle(queue)
        LIBC.pthread_mutex_unlock(self.mutex)
        assert results == (0, 0)
        return image, pixels


@pytest.fixture(scope="module")
def host():
    return Host()


@pytest.fixture(scope="module")
def borrowing(host):
    with touchup.Renderer(vulkan=host.description) as opened:
        yield opened


def test_a_picture_replaces_an_image_or_lies_over_it(host, borrowing, scene):
    image, pixels = host.image()
    counting = c_struct(1000207002, "IQ", 1, 0)
    timeline = host.create(VULKAN.vkCreateSemaphore, c_struct(9, "I", 0, following=counting))
    binary = host.create(VULKAN.vkCreateSemaphore, c_struct(9, "I", 0)).value
    access = touchup.VulkanAccess(image, UNDEFINED, GENERAL, [(timeline.value, 0)], [binary, (timeline.value, 5)])
    borrowing.submit(scene, borrowing.vulkan_target(SIDE, SIDE, BGRA_SRGB), background="blue", vulkan=access)
    assert (pixels == (255, 0, 0, 255)).all()
    # Mesa may show a submission's fence before its timeline's value.
    one = c_uint64(1)
    reached = c_struct(1000207004, "IIPP", 0, 1, addressof(timeline), addressof(one))
    assert VULKAN.vkWaitSemaphores(host.device, reached, c_uint64(60 * 10**9)) == 0
    VULKAN.vkGetSemaphoreCounterValue(host.device, timeline, byref(value := c_uint64()))
    assert value.value == 5

    scene.fill("M0 0 h10 v5 h-10 z", (255, 0, 0, 51))
    canvas = borrowing.canvas(SIDE, SIDE, background=(0, 0, 0, 0))
    canvas.add(scene)
    overlay = borrowing.vulkan_target(SIDE, SIDE, BGRA_SRGB, overlay=True, output_transform="flipped")
    frame = canvas.render(overlay, vulkan=touchup.VulkanAccess(image, waits=[binary]))
    assert frame.damage == [(SIDE - 10, 0, SIDE, 5)]
    assert (pixels[:5, -10:] == (204, 0, 51, 255)).all()
    assert (pixels[:, :-10] == (255, 0, 0, 255)).all()


def test_an_image_comes_from_the_hosts(host, borrowing, scene):
    source, pixels = host.image()
    target = borrowing.vulkan_target(SIDE, SIDE, BGRA_SRGB)
    borrowing.submit(scene, target, vulkan=touchup.VulkanAccess(source, UNDEFINED))
    pixels[:] = (10, 20, 30, 0)
    image = borrowing.vulkan_image(SIDE, SIDE, BGRA_SRGB, alpha="opaque")
    borrowing.wait(borrowing.update_vulkan_image(image, touchup.VulkanAccess(source), [(0, 0, 8, SIDE)]))
    scene.fill(f"M0 0 H{SIDE} V{SIDE} H0 z", touchup.ImagePaint(image))
    borrowing.submit(scene, target := borrowing.target(SIDE, SIDE))
    assert (target.to_numpy()[:, :8] == (30, 20, 10, 255)).all()
    assert (target.to_numpy()[:, 8:] == (0, 0, 0, 255)).all()

    linear = borrowing.vulkan_image(SIDE, SIDE, BGRA_SRGB, alpha="opaque", color_space="srgb-linear")
    borrowing.wait(borrowing.update_vulkan_image(linear, touchup.VulkanAccess(source)))
    scene.draw_image(linear)
    borrowing.submit(scene, target)
    # Those levels of light on sRGB's curve.
    assert (target.to_numpy() == (96, 79, 56, 255)).all()


def test_an_image_without_transfers_is_written_directly(host, borrowing, scene):
    image, pixels = host.image(RGBA, STORAGE)
    scene.fill_rect((0, 0, 8, SIDE), "red")
    target = borrowing.vulkan_target(SIDE, SIDE, RGBA, usage=STORAGE)
    borrowing.submit(scene, target, background="blue", vulkan=touchup.VulkanAccess(image, UNDEFINED))
    assert (pixels[:, :8] == (255, 0, 0, 255)).all()
    assert (pixels[:, 8:] == (0, 0, 255, 255)).all()


@pytest.mark.parametrize(
    ("components", "expected"),
    [(None, (51, 0, 0, 255)), ("rrr1", (51, 51, 51, 255)), ((2, 1, 2, 3), (255, 0, 255, 51))],
)
def test_one_channel_is_read_as_its_components_say(host, borrowing, scene, components, expected):
    source, pixels = host.general_image(R8, SAMPLED)
    pixels[:] = 51
    image = borrowing.vulkan_image(SIDE, SIDE, R8, alpha="straight", usage=SAMPLED, components=components)
    borrowing.update_vulkan_image(image, touchup.VulkanAccess(source))
    scene.draw_image(image)
    borrowing.submit(scene, target := borrowing.target(SIDE, SIDE), background="transparent")
    assert (target.to_numpy() == expected).all()


def test_a_lent_image_shows_until_its_loan_ends(host, borrowing, scene):
    source, pixels = host.general_image(RGBA, SAMPLED)
    pixels[:] = (10, 20, 30, 255)
    image, canvas = borrowing.vulkan_image(SIDE, SIDE, RGBA, usage=SAMPLED), borrowing.canvas(SIDE, SIDE)
    borrowing.wait(borrowing.lend_vulkan_image(image, touchup.VulkanAccess(source)))
    scene.draw_image(image, sampling="nearest")
    canvas.add(scene)
    canvas.render()
    assert (canvas.to_numpy() == pixels).all()

    pixels[:4, :8] = (40, 50, 60, 255)
    borrowing.lend_vulkan_image(image, touchup.VulkanAccess(source), [(0, 0, 8, 4)])
    np.testing.assert_allclose(canvas.render().damage, [(0, 0, 8, 4)], atol=1)
    assert (canvas.to_numpy() == pixels).all()

    image.close()
    with pytest.raises(touchup.ArgumentError):
        canvas.render(full=True)


def test_an_exported_targets_memory_holds_its_frames(borrowing, scene):
    target = borrowing.exported_target(SIDE, SIDE)
    exported = target.export()
    borrowing.submit(scene, target, background=(1, 2, 3, 255))
    assert exported.size >= 4 * SIDE * SIDE
    assert len(exported.device_uuid) == len(exported.driver_uuid) == 16
    # A software driver's memory is a plain file.
    if "llvmpipe" in borrowing.device_name:
        assert bytes([1, 2, 3, 255]) * SIDE * SIDE in os.pread(exported.fd, 2 * exported.size, 0)
    os.close(exported.fd)


def test_after_a_recovery_a_target_must_be_exported_again(host, scene):
    with touchup.Renderer(vulkan=host.description) as renderer, renderer.exported_target(SIDE, SIDE) as target:
        renderer.lose_device()
        renderer.recover(vulkan=host.description)
        with pytest.raises(touchup.ArgumentError, match="export it again"):
            renderer.submit(scene, target)
        exported = target.export()
        renderer.submit(scene, target, background=(1, 2, 3, 255))
        if "llvmpipe" in renderer.device_name:
            assert bytes([1, 2, 3, 255]) * SIDE * SIDE in os.pread(exported.fd, 2 * exported.size, 0)
        os.close(exported.fd)


class ExportingDriver:
    """Stands before the driver, and passes off plain semaphores as exported, which lavapipe lacks."""

    def __init__(self) -> None:
        self.semaphores: dict[int, int] = {}
        """By file descriptor."""
        find = ctypes.CFUNCTYPE(c_void_p, c_void_p, ctypes.c_char_p)
        self._find_in_instance = find(("vkGetInstanceProcAddr", VULKAN))
        self._find_in_device = find(("vkGetDeviceProcAddr", VULKAN))
        words = ctypes.POINTER(c_uint32)
        self._own: dict[bytes, Any] = {
            b"vkGetInstanceProcAddr": find(lambda owner, name: self._find(name) or self._find_in_instance(owner, name)),
            b"vkGetDeviceProcAddr": find(lambda owner, name: self._find(name) or self._find_in_device(owner, name)),
            b"vkGetPhysicalDeviceExternalSemaphoreProperties": ctypes.CFUNCTYPE(None, *[words] * 3)(self._offer),
            b"vkCreateSemaphore": ctypes.CFUNCTYPE(ctypes.c_int, *[words] * 4)(self._create),
            b"vkGetSemaphoreFdKHR": ctypes.CFUNCTYPE(ctypes.c_int, *[words] * 3)(self._export),
        }
        self.address = self._find(b"vkGetInstanceProcAddr")

    def _find(self, name: bytes) -> int | None:
        return ctypes.cast(self._own.get(name), c_void_p).value

    def _offer(self, _physical: Any, _question: Any, answer: Any) -> None:
        answer[6] = 1  # externalSemaphoreFeatures = EXPORTABLE

    def _create(self, device: Any, _info: Any, _allocator: Any, out: Any) -> int:
        return int(VULKAN.vkCreateSemaphore(device, c_struct(9, "I", 0), None, out))

    def _export(self, _device: Any, request: Any, out: Any) -> int:
        with tempfile.TemporaryFile() as file:
            out[0] = os.dup(file.fileno())
        self.semaphores[out[0]] = request[4] | request[5] << 32
        return 0


def test_an_exported_target_passes_to_opengl_and_back(host: Host, scene: touchup.Scene) -> None:
    driver, extensions = ExportingDriver(), touchup.vulkan_requirements().extensions
    device = replace(host.description, get_instance_proc_addr=driver.address, extensions=extensions)
    with touchup.Renderer(vulkan=device) as renderer, renderer.exported_target(SIDE, SIDE) as target:
        exported = target.export_semaphores()
        ready, done = (c_uint64(driver.semaphores[fd]) for fd in (exported.ready_fd, exported.done_fd))
        target.hand_over()
        with pytest.raises(touchup.ArgumentError, match="take it back"):
            renderer.submit(scene, target)
        # OpenGL's part.
        VULKAN.vkGetDeviceQueue(host.device, 0, 0, byref(queue := c_void_p()))
        all_commands = c_uint32(0x10000)
        batch = c_struct(4, "IPPIPIP", 1, addressof(ready), addressof(all_commands), 0, 0, 1, addressof(done))
        assert VULKAN.vkQueueSubmit(queue, 1, batch, c_uint64()) == 0
        target.take_back()
        renderer.submit(scene, target, background=(1, 2, 3, 255))
        assert (target.to_numpy() == (1, 2, 3, 255)).all()
    for fd in exported:
        os.close(fd)


def test_mistakes_are_named(host, borrowing, scene):
    with pytest.raises(touchup.ArgumentTypeError, match="VulkanDevice"):
        touchup.Renderer(vulkan=1)
    with pytest.raises(touchup.ArgumentError, match="queue_family"):
        touchup.Renderer(vulkan=replace(host.description, queue_family=99))
    with pytest.raises(touchup.ArgumentError, match="vulkan_format"):
        borrowing.vulkan_target(SIDE, SIDE, 9)
    with pytest.raises(touchup.ArgumentTypeError, match=r"vulkan\.waits"):
        borrowing.submit(scene, borrowing.target(1, 1), vulkan=touchup.VulkanAccess(1, waits=1))
    for format in (0, 13, 126, 99999):  # None, integers, depths, and no VkFormat at all.
        with pytest.raises(touchup.ArgumentError, match="vulkan_format"):
            borrowing.vulkan_image(SIDE, SIDE, format, usage=SAMPLED)
    for components in ("rgb", "rgbx", (0, 0, 0, 7)):
        with pytest.raises(touchup.ArgumentError, match="components"):
            borrowing.vulkan_image(SIDE, SIDE, R8, components=components)
    with pytest.raises(touchup.ArgumentError, match="SAMPLED"):
        borrowing.lend_vulkan_image(borrowing.vulkan_image(SIDE, SIDE, RGBA), touchup.VulkanAccess(host.image()[0]))
    with pytest.raises(touchup.UnsupportedError, match="swapchain"):
        borrowing.window(touchup.Window("xlib", 1, xid=1), SIDE, SIDE)
