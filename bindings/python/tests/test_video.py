"""YUV against the formulas of BT.601, BT.709 and BT.2020, and RGB565."""

import numpy as np
import pytest
from support import CPU, recorded

import touchup

WEIGHTS = {"bt601": (0.299, 0.114), "bt709": (0.2126, 0.0722), "bt2020": (0.2627, 0.0593)}
# H.273's offsets of chroma from the top left sample of luma.
SITINGS = {
    "left": (0, 0.5),
    "center": (0.5, 0.5),
    "top-left": (0, 0),
    "top": (0.5, 0),
    "bottom-left": (0, 1),
    "bottom": (0.5, 1),
}


def shown(renderer, image):
    with renderer.target(*image.size, format="rgba16") as target:
        renderer.submit(recorded("draw_image", image), target)
        return target.to_numpy()[..., :3] / 65535


def samples(seed, format, width, height):
    random, end = np.random.default_rng(seed), 1024 if format == "p010" else 256
    return random.integers(0, end, (height, width)), random.integers(0, end, ((height + 1) // 2, (width + 1) // 2, 2))


def planes(format, luma, chroma):
    if format == "p010":
        return [(plane << 6 | 21).astype(np.uint16) for plane in (luma, chroma)]
    return [plane.astype(np.uint8) for plane in ([luma, chroma] if format == "nv12" else [luma, *chroma.T.mT])]


def decoded(luma, chroma, format, matrix="bt709", range="limited", siting="left"):
    for axis, offset in zip((1, 0), SITINGS[siting], strict=True):
        places, known = (np.arange(luma.shape[axis]) - offset) / 2, np.arange(chroma.shape[axis])
        chroma = np.apply_along_axis(lambda line, at=(places, known): np.interp(*at, line), axis, chroma)
    unit = 4 if format == "p010" else 1
    black, luma_span, chroma_span = (16 * unit, 219 * unit, 224 * unit)
    if range == "full":
        black, luma_span, chroma_span = 0, 256 * unit - 1, 256 * unit - 1
    y, (cb, cr) = (luma - black) / luma_span, np.moveaxis(chroma - 128 * unit, 2, 0) / chroma_span
    kr, kb = WEIGHTS[matrix]
    red, blue = y + 2 * (1 - kr) * cr, y + 2 * (1 - kb) * cb
    return np.stack([red, (y - kr * red - kb * blue) / (1 - kr - kb), blue], axis=2).clip(0, 1)


@pytest.mark.parametrize("format", ["nv12", "p010", "yuv420"])
def test_each_matrix_range_and_siting_follows_its_formula(renderer, format):
    for index, siting in enumerate(SITINGS):
        options = {"matrix": list(WEIGHTS)[index % 3], "range": ["limited", "full"][index % 2], "siting": siting}
        luma, chroma = samples(index, format, *[(37, 9), (1, 1), (18, 6)][index // 2 if index > 2 else 0])
        image = touchup.Image.from_planes(planes(format, luma, chroma), format, **options)
        error = np.abs(shown(renderer, image) - decoded(luma, chroma, format, **options)).max()
        assert error <= (0.1 / 1023 if format == "p010" else 0.51 / 255), options


@pytest.mark.parametrize("siting", SITINGS)
def test_an_update_reaches_every_pixel_that_its_chroma_does(siting):
    (luma, chroma), other = samples(1, "nv12", 31, 21), samples(2, "nv12", 31, 21)
    image = touchup.Image.from_planes(planes("nv12", luma, chroma), "nv12", siting=siting)
    rects = [(3, 3, 6, 8), (12, 4, 16, 6), (29, 19, 99, 99), (0, 13, 1, 14)]
    for x0, y0, x1, y1 in rects:
        halves = np.s_[y0 // 2 : (y1 + 1) // 2, x0 // 2 : (x1 + 1) // 2]
        luma[y0:y1, x0:x1], chroma[halves] = other[0][y0:y1, x0:x1], other[1][halves]
    image.update_planes(planes("nv12", luma, chroma), "nv12", rects, siting=siting)
    assert np.abs(shown(CPU, image) - decoded(luma, chroma, "nv12", siting=siting)).max() <= 0.51 / 255


def test_each_word_of_rgb565_gives_the_nearest_bytes(renderer):
    words = np.arange(1 << 16, dtype=np.uint16).reshape(256, 256)[::-1]
    expected = np.stack([(words >> 11) / 31, (words >> 5 & 63) / 63, (words & 31) / 31], axis=2)
    assert np.abs(shown(renderer, touchup.Image.from_planes([words], "rgb565")) - expected).max() <= 0.5 / 255
