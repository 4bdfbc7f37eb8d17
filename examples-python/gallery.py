"""Draw the README's picture: gallery.py [OUTPUT.png].

The fonts are Debian's fonts-inter-variable, fonts-noto-core and fonts-noto-color-emoji.
"""

import sys

import touchup
from touchup import LinearGradient, Paragraph, Path, RadialGradient, Scene, Span, SweepGradient

WIDTH, HEIGHT = 760, 320
FONT_FILES = [
    "inter-vf/Inter.var.ttf",
    "noto/NotoSansArabic-Regular.ttf",
    "noto/NotoSansDevanagari-Regular.ttf",
    "noto/NotoColorEmoji.ttf",
]
FONTS = touchup.FontCollection([f"/usr/share/fonts/truetype/{name}" for name in FONT_FILES], system_fonts=False)
RIDGES = {
    "#8a3f8c": "M0 215 L70 160 L130 200 L230 120 L330 210 L420 165 L520 225 L640 140 L760 205",
    "#4a2570": "M0 240 L110 205 L200 250 L310 200 L450 262 L580 215 L680 250 L760 228",
    "#1c1442": "M0 285 Q140 245 300 286 T760 268",
}


def write(scene: Scene, text: str, size: float, x: float, y: float, width: float, weight: float = 400) -> None:
    """White text, centred in a width."""
    paragraph = Paragraph(
        text, None, size, "white", fonts=FONTS, width=width, align="center", weight=weight, line_height=1.6
    )
    scene.paragraph(paragraph, x, y)


def landscape() -> Scene:
    scene = Scene()
    sky = LinearGradient((0, 0), (0, 230), ["#1b1b5a", "#6a3093", "#f0627e", "#ffc078"])
    scene.fill_rect((0, 0, WIDTH, HEIGHT), sky)
    scene.fill_circle((505, 128), 100, RadialGradient((505, 128), 100, ["#ffd58acc", "#ffd58a00"]))
    scene.fill_circle((505, 128), 46, LinearGradient((0, 82), (0, 174), ["#fff6c9", "#ffab5e"]))
    for color, ridge in RIDGES.items():
        scene.fill(f"{ridge} V{HEIGHT} H0 Z", color)
    return scene


def heading() -> Scene:
    scene = Scene()
    gold = Span(5, 7, paint=LinearGradient((0, 10), (0, 56), ["#ffe9a8", "#ff9a6b"]))
    with scene.layer(shadow=(0, 3, 3, "#0008")):
        scene.paragraph(Paragraph("Touchup", None, 48, "white", fonts=FONTS, weight=800, spans=[gold]), 32, 18)
    scene.paragraph(Paragraph("Repaints only what changed ✨", None, 17, "#fffd", fonts=FONTS), 34, 82)

    ring = SweepGradient((684, 62), ["#5ee7df", "#b490ff", "#ff7eb3", "#ffe27a", "#5ee7df"])
    scene.stroke_circle((684, 62), 30, ring, width=8)
    scene.stroke_circle((684, 62), 42, "#fffa", width=2, cap="round", dash=[0, 7.33])
    write(scene, "🚀", 28, 654, 40, 60)
    return scene


def card(emoji: str, greeting: str, language: str) -> Scene:
    """Frosted glass, which blurs whichever chunks lie under it."""
    scene, box = Scene(), (0, 0, 216, 140)
    outline = Path.rect(box, 20)
    scene.box_shadow(box, sigma=9, color="#0005", radius=20, transform=(1, 0, 0, 1, 0, 7))
    with scene.layer(clip=outline, backdrop_blur=9):
        scene.fill_rect(box, "#ffffff30")
    scene.stroke(outline, "#fff6", width=1)
    write(scene, emoji, 32, 0, 10, 216)
    write(scene, greeting, 25, 0, 60, 216)
    write(scene, language, 13, 0, 105, 216, weight=500)
    return scene


def draw(renderer: touchup.Renderer, output: str) -> touchup.Canvas:
    canvas = renderer.canvas(WIDTH, HEIGHT)
    canvas.add(landscape())
    canvas.add(heading())
    greetings = [("👋🏽", "Hello, world", "English"), ("🌙", "مرحبا بالعالم", "Arabic"), ("🪷", "नमस्ते दुनिया", "Hindi")]
    for index, greeting in enumerate(greetings):
        canvas.add(card(*greeting), (1, 0, 0, 1, 32 + 240 * index, 146))
    canvas.render()
    canvas.save(output)
    return canvas


if __name__ == "__main__":
    draw(touchup.Renderer(), sys.argv[1] if len(sys.argv) > 1 else "gallery.png")
