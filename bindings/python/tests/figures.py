"""Figures of the kinds that people draw with matplotlib. Each function fills an empty one."""

import matplotlib as mpl
import numpy as np
from matplotlib import collections, markers, patches, patheffects
from matplotlib.figure import Figure
from matplotlib.path import Path

FIGURES = {}


def figure(fill):
    def make():
        made = Figure()
        fill(made, np.random.default_rng(7))
        return made

    FIGURES[fill.__name__] = make
    return make


def hills(count=60):
    x, y = np.meshgrid(np.linspace(-3, 3, count), np.linspace(-2, 2, count))
    return x, y, np.sin(1.5 * x) * np.cos(2 * y) + x / 4


@figure
def lines(fig, random):
    ax, t = fig.subplots(), np.linspace(0, 12, 400)
    for rate in (0.1, 0.25, 0.6):
        ax.plot(t, np.exp(-rate * t) * np.cos(2 * t), label=f"damping {rate}")
    ax.set(xlabel="Time (s)", ylabel="Displacement", title="A weight on a spring")
    ax.grid()
    ax.legend()


@figure
def dashes_caps_and_joins(fig, random):
    ax = fig.subplots()
    for row, style in enumerate(["--", ":", "-.", (2, (5, 1, 1, 1, 1, 3))]):
        ax.plot(
            [0, 2, 5], [row, row + 0.6, row], linestyle=style, linewidth=1 + row, gapcolor="gold" if row == 2 else None
        )
    for row, (cap, join) in enumerate([("butt", "miter"), ("round", "round"), ("projecting", "bevel")]):
        ax.plot([6, 9, 6.5], np.add([0, 0.3, 0.8], 1.3 * row), linewidth=14, solid_capstyle=cap, solid_joinstyle=join)
    ax.plot([-40, 60], [-3, 12], "k", dashes=(1, 3), dash_capstyle="round", linewidth=4, scalex=False, scaley=False)


@figure
def every_marker(fig, random):
    ax = fig.subplots()
    for index, marker in enumerate([*markers.MarkerStyle.markers, "$\\beta$", (7, 1, 10)]):
        fill = ("full", "left", "top", "none")[index % 4]
        x, y = index % 7 + np.array([0, 0.4]), [index // 7] * 2
        ax.plot(x, y, marker=marker, linestyle="", markersize=15, fillstyle=fill, mec="black", mfcalt="pink")


@figure
def steps_and_gaps(fig, random):
    top, bottom = fig.subplots(2)
    top.step(range(30), random.integers(0, 9, 30), "o-", where="mid")
    top.stairs(random.random(29) * 3, fill=True, alpha=0.4)
    wave = np.sin(np.arange(300) / 9)
    bottom.plot(np.where(abs(wave) < 0.3, np.nan, wave), linewidth=3)
    bottom.plot(np.ma.masked_greater(wave / 2, 0.3), "x-", markevery=7)


@figure
def bubbles(fig, random):
    ax, (x, y) = fig.subplots(), random.normal(size=(2, 300))
    dots = ax.scatter(
        x, y, random.uniform(0, 400, 300), y, alpha=0.7, edgecolors="black", linewidths=random.random(300)
    )
    fig.colorbar(dots)


@figure
def scattered_shapes(fig, random):
    ax = fig.subplots()
    for marker in "s^*+D":
        ax.scatter(*random.random((2, 50)), random.uniform(20, 200, 50), marker=marker, label=marker)
    ax.scatter(*random.random((2, 50)), random.uniform(20, 300, 50), facecolors="none", edgecolors="navy")
    ax.scatter(np.where(np.arange(500) % 9, random.random(500), np.nan), random.random(500), 9, "black")
    ax.legend(loc="upper right", shadow=True)


@figure
def bars(fig, random):
    left, right = fig.subplots(1, 2)
    names, first, second = ["oak", "ash", "elm", "yew"], [4, 7, 2, 5], [3, 1, 6, 2]
    left.bar(names, first, yerr=0.4, capsize=5)
    left.bar_label(left.bar(names, second, bottom=first, edgecolor="black"))
    right.barh(names, np.subtract(first, second), color=["teal", "plum"])


@figure
def hatches(fig, random):
    ax = fig.subplots()
    ax.bar(range(10), random.uniform(2, 5, 10), hatch=list("/\\|-+xoO.*"), color="wheat", edgecolor="maroon")
    ax.fill_between([0, 4, 9], [6, 5.5, 6], [7, 8, 6.5], hatch="xx", facecolor="none", edgecolor="teal")
    ax.add_patch(patches.Ellipse((6, 6), 3, 3, hatch="oo/", fill=False, alpha=0.5))


@figure
def histograms(fig, random):
    ax = fig.subplots()
    ax.hist(random.normal(size=9000), 150, alpha=0.6)
    ax.hist(random.normal(1, 0.7, 3000), 60, histtype="step", linewidth=2)
    ax.hist(random.normal(-2, 0.5, 900), 20, histtype="stepfilled", edgecolor="black")


@figure
def error_bars_and_bands(fig, random):
    ax, x = fig.subplots(), np.arange(1, 15)
    ax.errorbar(x, np.log(x), 0.3 * random.random(14), 0.3, "s", capsize=3, uplims=x % 5 == 0)
    ax.fill_between(x, np.log(x) - 0.5, np.log(x) + 0.5, alpha=0.25)
    ax.axvspan(3, 5, color="gray", alpha=0.2)
    ax.axline((1, 0), slope=0.2, color="red", linestyle="--")


@figure
def boxes_and_violins(fig, random):
    left, right = fig.subplots(1, 2, sharey=True)
    samples = random.gamma(3, size=(200, 4))
    left.boxplot(samples, notch=True, patch_artist=True)
    right.violinplot(samples, showmedians=True)


@figure
def pie(fig, random):
    wedges = {"width": 0.6, "edgecolor": "white"}
    fig.subplots().pie(
        [9, 5, 4, 2], explode=[0, 0.1, 0, 0], labels=list("NESW"), autopct="%d%%", shadow=True, wedgeprops=wedges
    )


@figure
def stacks_stems_and_events(fig, random):
    top, middle, bottom = fig.subplots(3)
    top.stackplot(range(40), random.random((4, 40)), baseline="wiggle")
    middle.stem(np.sinc(np.linspace(-3, 3, 41)))
    bottom.eventplot(random.random((4, 50)), colors=["C0", "C1", "C2", "C3"], linelengths=0.8)


@figure
def logarithms(fig, random):
    ax, x = fig.subplots(), np.geomspace(0.1, 1000, 90)
    ax.loglog(x, 1 / np.hypot(1, x / 10), ".-")
    ax.fill_between(x, 0, 0.1 / np.hypot(1, x), alpha=0.3)
    ax.grid(which="both", linestyle=":")


@figure
def dates_on_twin_axes(fig, random):
    ax, days = fig.subplots(), np.arange("2020-01-01", "2020-07-01", dtype="datetime64[D]")
    ax.plot(days, random.normal(size=len(days)).cumsum())
    ax.twinx().plot(days, random.random(len(days)), "r.", alpha=0.5)
    fig.autofmt_xdate()


@figure
def polar(fig, random):
    ax, angles = fig.add_subplot(projection="polar"), np.linspace(0, 2 * np.pi, 300)
    ax.bar(np.arange(8) * np.pi / 4, random.uniform(0.3, 1.4, 8), 0.6, alpha=0.5)
    ax.plot(angles, 0.7 + 0.5 * np.cos(5 * angles), color="crimson", linewidth=2)
    ax.scatter(angles[::9], random.uniform(0, 1.2, 34), 90, angles[::9])
    ax.set_rmax(1)


@figure
def images(fig, random):
    left, right = fig.subplots(1, 2)
    fig.colorbar(left.imshow(hills()[2], interpolation="bicubic"), location="bottom", extend="both")
    right.imshow(random.random((9, 9, 4)), origin="lower")
    right.imshow(hills(9)[2], alpha=0.6, cmap="gray").set_clip_path(
        patches.Circle((4, 4), 3, transform=right.transData)
    )


@figure
def labelled_heat_map(fig, random):
    ax, values = fig.subplots(), random.random((8, 10))
    ax.pcolormesh(np.ma.masked_less(values, 0.1), edgecolors="white", linewidth=2)
    for (row, column), value in np.ndenumerate(values):
        ax.text(column + 0.5, row + 0.5, f"{value:.2f}", ha="center", va="center", color="k" if value > 0.6 else "w")


@figure
def quad_meshes(fig, random):
    (uneven, turned), (warped, shaded) = fig.subplots(2, 2)
    x, y, z = hills(40)
    uneven.pcolormesh(np.geomspace(1, 9, 13), np.arange(7) ** 2, random.random((6, 12)), alpha=0.7)
    turned.pcolormesh(x, y, np.ma.masked_inside(z, -0.1, 0.1), cmap="RdBu")
    turned.set(xlim=(2, -2), ylim=(3, -1))
    warped.pcolormesh(x + 0.3 * np.sin(2 * y), y + x / 5, z[1:, 1:])
    shaded.pcolormesh(x[::4, ::4], y[::4, ::4], z[::4, ::4], shading="gouraud")


@figure
def contours(fig, random):
    ax = fig.subplots()
    fig.colorbar(ax.contourf(*hills(), 10, cmap="coolwarm"))
    ax.clabel(ax.contour(*hills(), 6, colors="black"))


@figure
def triangulations(fig, random):
    (flat, shaded), (edges, filled) = fig.subplots(2, 2)
    x, y = random.uniform(-1, 1, (2, 150))
    flat.tripcolor(x, y, x * y)
    shaded.tripcolor(x, y, x * y, shading="gouraud")
    edges.triplot(x, y, "o-", markersize=2, linewidth=0.7)
    filled.tricontourf(x, y, x * y, 4, hatches=["", "//", "..", "\\\\"], cmap="Greens")


@figure
def hexagons(fig, random):
    left, right = fig.subplots(1, 2)
    left.hexbin(*random.normal(size=(2, 9000)), gridsize=25, mincnt=1)
    right.hist2d(*random.normal(size=(2, 9000)), 40, norm="log")


@figure
def vector_fields(fig, random):
    arrows, barbs, streams = fig.subplots(1, 3)
    x, y, z = hills(12)
    arrows.quiverkey(arrows.quiver(x, y, -y, x, z), 0.5, 1.03, 2, "2 m/s")
    barbs.barbs(x[::2, ::2], y[::2, ::2], 20 * x[::2, ::2], 20 * y[::2, ::2], length=5)
    streams.streamplot(x, y, -y, x + z, density=0.5, color=z, linewidth=1 + abs(z))


@figure
def patches_and_curves(fig, random):
    ax = fig.subplots(subplot_kw={"xlim": (0, 8), "ylim": (0, 6)})
    corners = [(0.5, 4), (1, 7), (3, 3), (3, 5.5), (4, 4), (2, 3.5), (0, 0)]
    ring = Path.make_compound_path(Path.circle((6, 4.5), 1.2), Path(Path.circle((6, 4.5), 0.7).to_polygons()[0][::-1]))
    ax.add_patch(patches.PathPatch(Path(corners, [1, 4, 4, 4, 3, 3, 79]), facecolor="orange", linewidth=3, alpha=0.6))
    ax.add_patch(patches.PathPatch(ring, linestyle="--"))
    ax.add_patch(patches.FancyBboxPatch((0.7, 0.7), 1.5, 1, "round,pad=0.3", facecolor="lavender"))
    ax.add_patch(patches.Arc((4, 1.5), 2, 1, angle=30, theta2=250, linewidth=2))
    shapes = [patches.Wedge((6, 1.5), 1.3, 20, 300), patches.RegularPolygon((7, 1), 5, radius=1.4)]
    ax.add_collection(collections.PatchCollection(shapes, array=[0, 1], alpha=0.6, edgecolors="black"))


@figure
def line_and_ellipse_collections(fig, random):
    ax, t = fig.subplots(subplot_kw={"xlim": (-1, 1), "ylim": (-1, 1)}), np.linspace(0, 20, 400)
    spiral = np.column_stack([np.cos(t), np.sin(t)]) * t[:, None] / 16
    steps = np.stack([spiral[:-1], spiral[1:]], 1)
    ax.add_collection(collections.LineCollection(steps, array=t[1:], linewidths=t / 3, capstyle="round"))
    ax.hlines([-0.9, -0.8, -0.7], -1, 1, linestyles=["--", ":", "-"], colors="black")
    ax.vlines([-0.9, -0.8], -1, 1, linestyles="--", colors="red")
    sizes, places = random.uniform(0.05, 0.3, (2, 20)), random.uniform(-1, 1, (20, 2))
    options = {"units": "x", "offsets": places, "offset_transform": ax.transData, "edgecolors": "black", "alpha": 0.5}
    ax.add_collection(collections.EllipseCollection(*sizes, random.uniform(0, 180, 20), **options))


@figure
def annotations(fig, random):
    ax = fig.subplots()
    for row, (arrow, box) in enumerate(
        [("->", "round"), ("fancy", "sawtooth"), ("wedge", "larrow"), ("]-[", "circle")]
    ):
        arrows = {"arrowstyle": arrow, "connectionstyle": "arc3,rad=0.3"}
        ax.annotate(
            box, (0.1, 0.1 + row / 5), (0.3, 0.2 + row / 5), arrowprops=arrows, bbox={"boxstyle": box, "fc": "w"}
        )
    ax.text(0.6, 0.6, "Turned, in\ntwo lines", rotation=35, size=20, family="serif", style="italic")
    ax.text(0.6, 0.3, "Cut off by the axes' edge", size=18, weight="bold", color="green", alpha=0.5, clip_on=True)
    ax.text(0.6, 0.1, "Größe, Ωμέγα, Жук", family="monospace")


@figure
def formulas(fig, random):
    fig.text(0.1, 0.75, r"$\int_0^\infty e^{-x^2}\,dx = \frac{\sqrt{\pi}}{2}$", size=28)
    fig.text(0.1, 0.5, r"Mean $\bar{x} = \frac{1}{n}\sum_{i=1}^n x_i$", size=12, color="navy")
    fig.text(0.1, 0.1, r"$\left(\frac{a}{b}\right)^{\mathcal{N}} \leq \mathbb{R}$", size=30, math_fontfamily="cm")
    fig.text(0.6, 0.2, r"$\sqrt[3]{\alpha + \frac{1}{\beta}}$", size=24, rotation=40, math_fontfamily="stix")


@figure
def table_and_inset(fig, random):
    ax, walk = fig.add_axes((0.1, 0.3, 0.8, 0.6)), random.normal(size=500).cumsum()
    inset = ax.inset_axes((0.55, 0.55, 0.4, 0.4), xlim=(100, 140), xticks=[], yticks=[])
    ax.plot(walk)
    inset.plot(walk, ".-")
    ax.indicate_inset_zoom(inset)
    ax.table([[1, 2, 3], [4, 5, 6]], colLabels=list("abc"), colColours=["pink"] * 3, bbox=(0, -0.4, 1, 0.3))


@figure
def surface(fig, random):
    ax = fig.add_subplot(projection="3d")
    ax.plot_surface(*hills(30), cmap="viridis")
    ax.plot_wireframe(*hills(8)[:2], np.full((8, 8), -3), linewidth=0.6)
    ax.scatter(*random.uniform(-2, 2, (2, 40)), 3, color="red")


@figure
def map_projection(fig, random):
    ax = fig.add_subplot(projection="mollweide")
    x, y, z = hills(50)
    ax.pcolormesh(x, 0.75 * y, z[1:, 1:], cmap="terrain")
    ax.grid()


@figure
def path_effects(fig, random):
    ax, x = fig.subplots(), np.linspace(0, 1, 30)
    ax.plot(x, x**2, linewidth=5, path_effects=[patheffects.SimpleLineShadow(), patheffects.Normal()])
    ax.plot(x, 1 - x, path_effects=[patheffects.withTickedStroke()])
    ax.scatter(x, random.random(30), 80, path_effects=[patheffects.withSimplePatchShadow()])
    ax.text(
        0.2, 0.8, "Outlined", size=36, color="white", path_effects=[patheffects.withStroke(linewidth=4, foreground="k")]
    )


@figure
def sketch(fig, random):
    with mpl.rc_context({"path.sketch": (2, 100, 2)}):
        ax = fig.subplots()
        ax.bar([1, 2, 3], [3, 1, 2], edgecolor="black")
        ax.plot([0.5, 2, 3.5], [1, 3, 2.5], "ro-", linewidth=2)
        ax.fill_between([0.5, 3.5], 3.2, 3.5, color="green")


@figure
def filtered(fig, random):
    def smear(image, dpi):
        padded = np.pad(image, ((0, 6), (0, 6), (0, 0)))
        return np.mean([np.roll(padded, (step, step), (0, 1)) for step in range(7)], axis=0), 3, -9

    ax = fig.subplots()
    ax.plot([1, 4, 2, 5], linewidth=9, color="gray", agg_filter=smear)
    ax.plot([1, 4, 2, 5], "o-", linewidth=3)


@figure
def thin_lines(fig, random):
    ax, x = fig.subplots(), np.linspace(0, 1, 50)
    for row, width in enumerate([0.01, 0.3, 1, 3]):
        ax.plot(x, row + np.sin(5 * x) / 3, linewidth=width, antialiased=False)
        ax.axhline(row - 0.5, linewidth=width, antialiased=False, linestyle="--" if row % 2 else "-")
        ax.plot(x, row + x / 2, "k--", linewidth=width / 3)
    ax.vlines(x[::7], 3.6, 4, linewidth=0.1, antialiased=False)


@figure
def long_signals(fig, random):
    top, bottom = fig.subplots(2)
    t = np.linspace(0, 1, 30_000)
    signal = np.sin(20 * t) + random.normal(0, 0.1, len(t)) + 2 * (random.random(len(t)) < 0.0003)
    top.plot(t, np.where(abs(t - 0.5) < 0.03, np.nan, signal))
    bottom.plot(t, random.normal(size=len(t)).cumsum(), linewidth=3, alpha=0.6)
    bottom.set_xlim(0.9, 0.2)


@figure
def dark_panels(fig, random):
    fig.set(facecolor="#202030", layout_engine="constrained")
    for ax in fig.subplots(2, 2, subplot_kw={"facecolor": "black"}).flat:
        ax.plot(random.normal(size=(40, 3)).cumsum(0))
        ax.tick_params(colors="white")
    fig.suptitle("Four panels", color="white")
