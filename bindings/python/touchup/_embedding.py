"""A renderer's targets and images that lie in a host's engine or window."""

from collections.abc import Callable, Sequence
from ctypes import byref, c_int32, c_uint64

from numpy.typing import ArrayLike

from . import _abi as abi
from ._abi import AlphaMode, BlendSpace, OutputTransform, PixelFormat
from ._arrays import listed_structs
from ._color_space import ColorSpaceLike, c_color_space
from ._dmabuf import Dmabuf, DmabufFormat, imported
from ._geometry import address, pixel_rects
from ._hosts import VulkanAccess, Window, c_access, c_components, c_window
from ._image import Image
from ._object import DeviceObject, handle_of
from ._pixels import Pixels
from ._target import Target, target_options
from ._values import choice, flag, unsigned


class Embedding(DeviceObject):
    """The part of `Renderer` that docs/engines.md and docs/compositors.md describe."""

    def vulkan_target(
        self,
        width: int,
        height: int,
        format: int,
        *,
        overlay: bool = False,
        alpha: AlphaMode = "premultiplied",
        output_transform: OutputTransform = "normal",
        color_space: ColorSpaceLike | None = None,
        blend_space: BlendSpace = "srgb",
        usage: int = 0,
    ) -> Target:
        """A target for the host's VkImages of a VkFormat, one of which each render is lent as `vulkan`.

        With `overlay` the picture is blended over the image, which blend modes and backdrop filters see. `usage` is the
        VkImageUsageFlags that all the images have. With STORAGE they are written directly, where their format allows.
        """
        kind = abi.TARGET_KIND_VULKAN_OVERLAY if flag(overlay, "overlay") else abi.TARGET_KIND_VULKAN
        options = target_options(kind, alpha, output_transform, blend_space, color_space)
        options.vulkan_format, options.vulkan_usage = unsigned(format, "format"), unsigned(usage, "usage")
        return self._new_target(width, height, options)

    def exported_target(
        self,
        width: int,
        height: int,
        *,
        alpha: AlphaMode = "premultiplied",
        output_transform: OutputTransform = "normal",
        blend_space: BlendSpace = "srgb",
    ) -> Target:
        """A target whose memory OpenGL can import: see `Target.export`."""
        return self._new_target(
            width, height, target_options(abi.TARGET_KIND_EXPORTED, alpha, output_transform, blend_space)
        )

    def dmabuf_target(
        self,
        width: int,
        height: int,
        *,
        format: PixelFormat = "bgra8",
        alpha: AlphaMode = "opaque",
        output_transform: OutputTransform = "normal",
        color_space: ColorSpaceLike | None = None,
        blend_space: BlendSpace = "srgb",
    ) -> Target:
        """A target for an output's dma-bufs, by default of XRGB8888, one of which each render is given as `dmabuf`."""
        options = target_options(abi.TARGET_KIND_DMABUF, alpha, output_transform, blend_space, color_space, format)
        return self._new_target(width, height, options)

    @property
    def dmabuf_formats(self) -> list[DmabufFormat]:
        """The kinds of dma-buf that it takes. The CPU takes linear ones."""
        return [
            DmabufFormat(it.format.to_bytes(4, "little").decode(), it.modifier, bool(it.renderable))
            for it in listed_structs(abi.touchup_renderer_get_dmabuf_formats, abi.TouchupDmabufFormat, self._handle())
        ]

    def import_dmabuf(
        self, width: int, height: int, format: str | int, planes: Sequence[tuple[int, int, int]], modifier: int = 0
    ) -> Dmabuf:
        """Import a buffer, once. `format` is DRM's. Each plane is `(fd, offset, stride)`, and keeps its owner."""
        return imported(self._handle(), (width, height), format, planes, modifier)

    def sync_file(self) -> int | None:
        """A new sync_file that is signalled once all work so far is complete. Close it with `os.close`.

        The CPU has none to give, nor have some drivers. The call then waits, and returns None.
        """
        fd = c_int32()
        abi.touchup_renderer_create_sync_file(self._handle(), byref(fd))
        return None if fd.value < 0 else fd.value

    def window(
        self,
        window: Window,
        width: int,
        height: int,
        *,
        alpha: AlphaMode = "premultiplied",
        output_transform: OutputTransform = "normal",
        blend_space: BlendSpace = "srgb",
    ) -> Target:
        """A target whose frames are shown in a window. What lies behind may show through unless `alpha` is "opaque"."""
        options, handle = (
            target_options(abi.TARGET_KIND_WINDOW, alpha, output_transform, blend_space),
            abi.TouchupTarget(),
        )
        size = unsigned(width, "width"), unsigned(height, "height")
        abi.touchup_target_create_window(self._handle(), c_window(window), *size, byref(options), byref(handle))
        return Target._new(handle, None)

    def vulkan_image(
        self,
        width: int,
        height: int,
        format: int,
        *,
        alpha: AlphaMode = "premultiplied",
        color_space: ColorSpaceLike | None = None,
        usage: int = 0,
        components: str | Sequence[int] | None = None,
    ) -> Image:
        """An image for `update_vulkan_image` or `lend_vulkan_image`, of zeros until then.

        `format` is any VkFormat of colours that the device can sample, other than of integers or YCbCr. `usage` is the
        VkImageUsageFlags that all its VkImages have. `components` says what red, green, blue and alpha are read from:
        four VkComponentSwizzles, or a string such as "rrr1" for a grey or "111r" for a mask. Only this renderer can
        draw the image.
        """
        size, handle = (unsigned(width, "width"), unsigned(height, "height")), abi.TouchupImage()
        layout = unsigned(format, "format"), choice(alpha, abi.ALPHA_MODE_NAMES, "alpha")
        if unsigned(usage, "usage") or components is not None:
            options = abi.vulkan_image_options()
            options.vulkan_format, options.alpha = layout
            options.color_space, options.vulkan_usage = c_color_space(color_space), usage
            options.components = c_components(components)
            abi.touchup_image_create_vulkan_with(self._handle(), *size, byref(options), byref(handle))
        elif color_space is None:
            abi.touchup_image_create_vulkan(self._handle(), *size, *layout, byref(handle))
        else:
            abi.touchup_image_create_vulkan_in(
                self._handle(), *size, *layout, c_color_space(color_space), byref(handle)
            )
        return Image.__new__(Image)._own(handle)

    def update_vulkan_image(self, image: Image, access: VulkanAccess, rects: ArrayLike | None = None) -> int:
        """Have the GPU copy rectangles, or everything, from a VkImage. It is free once the id returned is complete."""
        return self._pass_image(abi.touchup_image_update_vulkan, image, access, rects)

    def lend_vulkan_image(self, image: Image, access: VulkanAccess, rects: ArrayLike | None = None) -> int:
        """Have frames sample a VkImage where it is, without a copy. Returns the id of the submission that takes it.

        It differs in `rects`, or anywhere, from what `image` showed, so lend it again after each change. `image` needs
        the usage SAMPLED, and `access.new_layout` must be SHADER_READ_ONLY_OPTIMAL or GENERAL. The VkImage must be in
        that layout for each frame that draws it, and must live until that frame is complete.

        Keep `image`: the loan ends once it is closed or collected, and frames that draw it are then refused. The next
        loan, an update and `Image.release_buffer` end it too.
        """
        return self._pass_image(abi.touchup_image_lend_vulkan, image, access, rects)

    def _pass_image(
        self, call: Callable[..., None], image: Image, access: VulkanAccess, rects: ArrayLike | None
    ) -> int:
        (found, count), submission = pixel_rects(rects, "rects"), c_uint64()
        handles = handle_of(image, Image, "image"), self._handle()
        call(*handles, address(found), count, c_access(access, "access"), byref(submission))
        return submission.value

    def _new_target(
        self, width: int, height: int, options: abi.TouchupTargetOptions, host: Pixels | None = None
    ) -> Target:
        size, handle = (unsigned(width, "width"), unsigned(height, "height")), abi.TouchupTarget()
        abi.touchup_target_create(self._handle(), *size, byref(options), byref(handle))
        return Target._new(handle, host)
