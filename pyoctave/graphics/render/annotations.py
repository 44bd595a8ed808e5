"""Draw the arrows, boxes and text that `annotation` puts on a figure."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse, FancyArrowPatch, Polygon, Rectangle
from matplotlib.transforms import Affine2D, ScaledTranslation

from pyoctave.graphics.model import Graphic
from pyoctave.graphics.render import styles
from pyoctave.graphics.units import normalized
from pyoctave.values.model import Array

# The properties for the heads of each kind of arrow, by the end that they are on.
_ARROWS = {
    "line": {},
    "arrow": {1: "head"},
    "textarrow": {1: "head"},
    "doublearrow": {0: "head1", 1: "head2"},
}
_TURN = np.linspace(0, 2 * np.pi, 40)
_NOTCHES = {"plain": 1, "vback1": 0.85, "vback2": 0.65, "vback3": 0.2}
# Outlines in lengths back from the tip and widths aside, and how far back the shaft ends.
_HEADS = {
    **{name: ([(0, 0), (1, 0.5), (at, 0), (1, -0.5)], at) for name, at in _NOTCHES.items()},
    "diamond": ([(0, 0), (0.5, 0.5), (1, 0), (0.5, -0.5)], 0.5),
    "ellipse": ([*zip((1 - np.cos(_TURN)) / 2, np.sin(_TURN) / 2)], 0.5),
    "rectangle": ([(0, 0.5), (1, 0.5), (1, -0.5), (0, -0.5)], 0.5),
}
_FRACTIONS = {"left": 0, "center": 0.5, "right": 1, "bottom": 0, "baseline": 0, "middle": 0.5}


def _draw_arrow(target: Figure, arrow: Graphic, ends: Array, style: styles.Style) -> None:
    for end, head in _ARROWS[arrow["shape"]].items():
        if arrow[f"{head}style"] != "none":
            outline, joint = _HEADS[arrow[f"{head}style"]]
            length, width = arrow[f"{head}length"], arrow[f"{head}width"]
            across, up = (ends[1 - end] - ends[end]) * target.bbox.size
            inches = Affine2D().scale(length / 72, width / 72).rotate(np.arctan2(up, across))
            tip = ScaledTranslation(ends[end, 0], ends[end, 1], target.transFigure)  # type: ignore[arg-type]
            placed = inches + target.dpi_scale_trans + tip
            target.add_artist(Polygon(outline, color=style["color"], lw=0, transform=placed))
            style[f"shrink{'AB'[end]}"] = 0.9 * joint * length
    target.add_artist(FancyArrowPatch(*map(tuple, ends), arrowstyle="-", **style))


def draw_annotation(target: Figure, annotation: Graphic) -> None:
    shape = annotation["shape"]
    left, bottom, width, height = normalized(annotation)
    style: styles.Style = styles.stroke(annotation) | {"transform": target.transFigure}
    color = styles.paint(annotation["color"])
    string, font = styles.writing(annotation)
    if shape in _ARROWS:
        ends = np.array([(left, bottom), (left + width, bottom + height)])
        _draw_arrow(target, annotation, ends, style | {"color": color, "shrinkA": 0, "shrinkB": 0})
        if shape == "textarrow":
            sideways = abs(width) > abs(height)
            font["ha"] = ("right" if width > 0 else "left") if sideways else "center"
            font["va"] = "center" if sideways else "top" if height > 0 else "bottom"
            font["color"] = styles.paint(annotation.values.get("textcolor", annotation["color"]))
            face, edge = (styles.paint(annotation[f"text{p}color"]) for p in ("background", "edge"))
            target.text(left, bottom, string, **font | {"bbox": {"fc": face, "ec": edge}})
    elif shape == "textbox":
        if not annotation.is_on("fitboxtotext") and (frame := font.pop("bbox", None)):
            style |= {name: frame[name] for name in ("facecolor", "edgecolor")}
            target.add_artist(Rectangle((left, bottom), width, height, **style))
        x = left + width * _FRACTIONS[annotation["horizontalalignment"]]
        y = bottom + height * _FRACTIONS.get(annotation["verticalalignment"], 1)
        target.text(x, y, string, **font, **styles.alignment(annotation))
    else:
        face = styles.paint(annotation["facecolor"], annotation["facealpha"])
        style |= {"facecolor": face, "edgecolor": color}
        if shape == "ellipse":
            middle = (left + width / 2, bottom + height / 2)
            target.add_artist(Ellipse(middle, width, height, **style))
        else:
            target.add_artist(Rectangle((left, bottom), width, height, **style))
