"""Goes past each limit under a cap on memory and CPU time, and prints what each refusal says and took, as JSON.

`test_limits.py` runs it in a process of its own.
"""

import base64
import ctypes
import gzip
import json
import math
import resource
import struct
import time
import zlib

import numpy as np
from support import FONT_FILE

import touchup
from touchup import FilterNode, Scene
from touchup import _abi as abi

MAX_BYTES, MAX_SECONDS_EACH = 3 << 30, 30
MOST = touchup.limits()
CPU, FONT = touchup.Renderer("cpu", threads=1), touchup.Font(FONT_FILE)
BOX, LINE = (0, 0, 8, 8), "M0 0H8"


def drawn(scene):
    CPU.submit(scene, CPU.target(16, 16))


def square(paint="red"):
    scene = Scene()
    scene.fill_rect(BOX, paint)
    return scene


def wrapped(depth, copies=1, scale=1, innermost=None):
    scene = square() if innermost is None else innermost
    for _ in range(depth):
        inner, scene = scene, Scene()
        scene.draw_instances(inner, np.zeros((copies, 2)), scale=scale)
    return scene


def layered(depth=1, **options):
    scene = Scene()
    for _ in range(depth):
        scene.push_layer(**options)
    scene.fill_rect(BOX, "red")
    for _ in range(depth):
        scene.pop_layer()
    return scene


def lines(most):
    # Each curve bends by 16,000 px, and so takes over 256 lines.
    # The paths pass the limit only together.
    path, scene = touchup.Path("M0 0" + "C16000 0 0 16000 0 0" * 1024), Scene()
    for _ in range(most // 256 // 1024):
        scene.fill(path, "red")
    drawn(scene)


def stroke_lines(_):
    scene = Scene()
    scene.stroke(touchup.Path.circle((0, 0), 1e19), "red", 1e20, join="round")
    drawn(scene)


def dash_lines(_):
    # The pen is so wide that any of 1e9 dashes could reach the picture.
    scene = Scene()
    scene.stroke_circle((0, 0), 1e9, "red", 4e9, dash=[3])
    drawn(scene)


def shrunk_pixels(most):
    scene, image = Scene(), touchup.Image(np.zeros((1024, 2048), np.uint8))
    for left in range(most // 1024**2 + 1):
        scene.draw_image(image, BOX, source=(left, 0, left + 1024, 1024))
    drawn(scene)


def fitted_draws(_):
    (scene := Scene()).stroke("M0 0H9", "red", width_units="pixels")
    for _ in range(3):
        inner, scene = scene, Scene()
        scene.draw_instances(inner, np.zeros((200, 2)), scale=np.linspace(1, 2, 200))


def decoded_points(_):
    """Ten million copies of 1,000 points, of which the last instance is skewed."""
    (polygon := Scene()).fill(touchup.Path(np.arange(2000.0).reshape(-1, 2) ** 2 % 7), "red")
    data = wrapped(7, 10, innermost=polygon).to_bytes()
    head, _, tail = data.rpartition(struct.pack("<4d", 1, 0, 0, 1))
    Scene.from_bytes(head + struct.pack("<4d", 1, 1, 0, 1) + tail)


def document(body):
    return f"<svg xmlns='http://www.w3.org/2000/svg' width='8' height='8'>{body}</svg>".encode()


def svg(body):
    Scene.from_svg(document(body), system_fonts=False)


def image_element(data, kind):
    return f"<image href='data:image/{kind};base64,{base64.b64encode(data).decode()}'/>"


def svg_images(most):
    body = ""
    for _ in range(most + 1):
        body = image_element(document(body), "svg+xml")
    svg(body)


def svg_elements(most):
    """Each level of `<use>` doubles them."""
    levels = "".join(
        f"<g id='a{at}'><use href='#a{at + 1}'/><use href='#a{at + 1}'/></g>" for at in range(most.bit_length() - 1)
    )
    svg(f"<defs>{levels}</defs><use href='#a0'/>")


def svg_style_steps(_):
    """Every rule is tried on every element."""
    rules = "".join(f"*:not(.a{at}){{fill:red}}" for at in range(12_000))
    svg(f"<style>{rules}</style>{'<g/>' * 12_000}")


def png_header(side):
    chunks = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0), b"IDAT"
    framed = (struct.pack(">I", len(it) - 4) + it + struct.pack(">I", zlib.crc32(it)) for it in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def decoded_pixels(most):
    """The signature and the version of an encoded scene, and then an image's file."""
    file = png_header(math.isqrt(most + most // 8))
    Scene.from_bytes(Scene().to_bytes()[:12] + b"FILE" + struct.pack("<II", len(file) + 4, len(file)) + file)


def combined_pairs(most):
    scribble = touchup.Path(np.random.default_rng(0).uniform(0, 100, (4 * math.isqrt(most), 2)))
    scribble.union(BOX)


def exported_points(most):
    (polygon := Scene()).fill(touchup.Path(np.arange(2.0**17).reshape(-1, 2) ** 2 % 7), "red")
    wrapped(1, (most >> 16) + 1, innermost=polygon).to_svg()


def views(most):
    canvas = CPU.canvas(8, 8)
    return [canvas.add_view(8, 8) for _ in range(most)]


def array_length(most):
    target, rects = CPU.target(8, 8), (ctypes.c_int32 * 4)()
    abi.touchup_target_invalidate(target._handle(), ctypes.addressof(rects), most + 1)


CASES = {
    "target_size": lambda most: CPU.target(most + 1, most + 1),
    "nesting": lambda most: wrapped(most + 1),
    "views": views,
    "draws": lambda most: wrapped(most.bit_length(), 2),
    "lines": lines,
    "stroke_lines": stroke_lines,
    "dash_lengths": lambda most: Scene().stroke(LINE, "red", dash=[1] * (most + 1)),
    "dash_repeats": lambda most: Scene().stroke(f"M0 0H{4 * most}", "red", dash=[1, 1]),
    "dash_lines": dash_lines,
    "coordinate": lambda most: Scene().fill_rect((0, 0, 2 * most, 8), "red"),
    "composed": lambda most: wrapped(2, scale=2 * math.sqrt(most)),
    "paragraph_bytes": lambda most: touchup.Paragraph("a" * (most + 1), FONT, 9),
    "spans": lambda most: touchup.Paragraph(
        "a" * (most + 1), FONT, 9, spans=[touchup.Span(at, at + 1, size=7 + at % 2) for at in range(most + 1)]
    ),
    "text_size": lambda most: touchup.Paragraph("a", FONT, most + 1),
    "hinted_size": lambda most: FONT.hinted(most + 1),
    "threads": lambda most: touchup.Renderer("cpu", threads=most + 1),
    "decoded_points": decoded_points,
    "decoded_pixels": decoded_pixels,
    "combined_pairs": combined_pairs,
    "exported_points": exported_points,
    "rasterized_pixels": lambda most: layered(blur=0.1).to_pdf(resolution=math.isqrt(most) / 7),
    "image_size": lambda most: touchup.Image(np.zeros((1, most + 1, 4), np.uint8)),
    "image_pixels": lambda most: touchup.Image.from_encoded(png_header(math.isqrt(most) + 1)),
    "shrunk_pixels": shrunk_pixels,
    "fitted_draws": fitted_draws,
    "opaque_rects": lambda most: touchup.Image([[0]]).set_opaque_region([(0, 0, 1, 1)] * (most + 1)),
    "curve_points": lambda most: CPU.target(8, 8).set_color_transform(before=np.zeros(most + 1)),
    "table_side": lambda most: CPU.target(8, 8).set_color_transform(table=np.zeros((most + 1,) * 3 + (3,), np.float32)),
    "stops": lambda most: square(touchup.LinearGradient((0, 0), (8, 0), [(0, (0, 0, 0, 255))] * (most + 1))),
    "filter_nodes": lambda most: touchup.Filter([FilterNode.offset((1, 0)) for _ in range(most + 1)]),
    "filter_numbers": lambda most: touchup.Filter([FilterNode.convolve([[1] * (most + 1)])]),
    "blur": lambda most: drawn(layered(blur=most + 1)),
    "filter_offset": lambda most: drawn(
        layered(backdrop=touchup.Filter([FilterNode.offset((most + 1, 0)), FilterNode.offset((-most - 1, 0))]))
    ),
    "effect_nesting": lambda most: drawn(layered(most + 1, blur=0.5)),
    "svg_bytes": lambda most: Scene.from_svg(gzip.compress(b" " * 2**20) * 40 * (most >> 20), system_fonts=False),
    "svg_elements": svg_elements,
    "svg_arc_curves": lambda _: svg("<circle r='1e38'/>"),
    "svg_curves_per_arc": lambda _: svg("<path d='M70 30A20 1e30 30 1 0 20 50'/>"),
    "svg_style_steps": svg_style_steps,
    "svg_text_steps": lambda _: svg(f"<text><textPath path='M0 0H9'>{'a' * 10**5}</textPath></text>"),
    "svg_nesting": lambda most: svg("<g>" * 200 * most + "</g>" * 200 * most),
    "svg_image_nesting": svg_images,
    "svg_image_pixels": lambda most: svg(image_element(png_header(math.isqrt(most) + 1), "png")),
    "array_length": array_length,
    "unpacked_font_bytes": lambda most: touchup.Font(
        struct.pack(">4s4sIHHI", b"wOF2", b"true", 48, 1, 0, most + 1) + bytes(28)
    ),
    "font_bytes": lambda most: abi.touchup_font_create(b"", most + 1, 0, ctypes.byref(abi.TouchupFont())),
}


def main():
    resource.setrlimit(resource.RLIMIT_AS, (MAX_BYTES, MAX_BYTES))
    refusals = {}
    for name, case in CASES.items():
        start = time.process_time()
        resource.setrlimit(resource.RLIMIT_CPU, (int(start) + MAX_SECONDS_EACH, resource.RLIM_INFINITY))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        try:
            case(MOST[name])
        except touchup.ArgumentError as error:
            refusals[name] = {"message": str(error), "seconds": round(time.process_time() - start, 3)}
            refusals[name]["kilobytes"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - peak
    print(json.dumps(refusals, indent=1))


if __name__ == "__main__":
    main()
