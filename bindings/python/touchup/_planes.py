"""Pixels in YUV or RGB565, for C."""

from collections.abc import Sequence
from ctypes import addressof

import numpy as np

from . import _abi as abi
from ._abi import ChromaSiting, PlanarFormat, YuvMatrix, YuvRange
from ._arrays import Array
from ._color_space import ColorSpaceLike, c_color_space
from ._errors import ShapeError, wrong_type
from ._values import choice

# The type of a format's arrays, and what each plane's shape has after its height and width.
_PLANES: dict[PlanarFormat, tuple[str, list[tuple[int, ...]]]] = {
    "nv12": ("uint8", [(), (2,)]),
    "p010": ("uint16", [(), (2,)]),
    "yuv420": ("uint8", [(), (), ()]),
    "rgb565": ("uint16", [()]),
}


class Planes:
    """Checked planes. `data` points into memory that this keeps."""

    def __init__(
        self,
        planes: Sequence[Array],
        format: PlanarFormat,
        matrix: YuvMatrix,
        span: YuvRange,
        siting: ChromaSiting,
        color_space: ColorSpaceLike | None,
    ) -> None:
        self.data = abi.planar_data()
        self.data.format = choice(format, abi.PLANAR_FORMAT_NAMES, "format")
        self.data.matrix = choice(matrix, abi.YUV_MATRIX_NAMES, "matrix")
        self.data.range = choice(span, abi.YUV_RANGE_NAMES, "range")
        self.data.siting = choice(siting, abi.CHROMA_SITING_NAMES, "siting")
        self.data.color_space = c_color_space(color_space)
        self._arrays = _checked(planes, format)
        self.size = self._arrays[0].shape[1], len(self._arrays[0])
        rows = [abi.TouchupPlane(array.ctypes.data, array.nbytes, 0) for array in self._arrays]
        self._rows = (abi.TouchupPlane * len(rows))(*rows)
        self.data.planes, self.data.plane_count = addressof(self._rows), len(rows)


def _checked(planes: Sequence[Array], format: PlanarFormat) -> list[Array]:
    dtype, ends = _PLANES[format]
    if not isinstance(planes, Sequence) or len(planes) != len(ends):
        raise wrong_type("planes", planes, f"a list of {len(ends)} for {format!r}")
    for index, plane in enumerate(planes):
        if not isinstance(plane, np.ndarray) or plane.dtype != dtype:
            raise wrong_type(f"planes[{index}]", plane, f"a numpy array of {dtype}")
    if planes[0].ndim != 2:
        raise ShapeError(f"planes[0] has shape {planes[0].shape}; it must be height x width")
    height, width = planes[0].shape
    for index in range(1, len(ends)):
        wanted = ((height + 1) // 2, (width + 1) // 2, *ends[index])
        if planes[index].shape != wanted:
            raise ShapeError(f"planes[{index}] has shape {planes[index].shape}; it must be {wanted}")
    return [np.ascontiguousarray(plane) for plane in planes]
