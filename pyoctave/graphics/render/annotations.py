"""Draw the arrows, boxes and text that `annotation` puts on a figure."""

from __future__ import annotations

from matplotlib.figure import Figure
from matplotlib.patches import Ellipse, FancyArrowPatch, Rectangle

from pyoctave.graphics.model import Graphic
from pyoctave.graphics.render import styles
from pyoctave.graphics.units import normalized

_ARROWS = {"line": "-", "arrow": "-|>", "textarrow": "-|>", "doublearrow": "<|-|>"}
_FRACTIONS = {"left": 0, "center": 0.5, "right": 1, "bottom": 0, "baseline": 0, "middle": 0.5}


def draw_annotation(target: Figure, annotation: Graphic) -> None:
    shape = annotation["shape"]
    left, bottom, width, height = normalized(annotation)
    style: styles.Style = styles.stroke(annotation) | {"transform": target.transFigure}
    color = styles.paint(annotation["color"])
    string, font = styles.writing(annotation)
    if shape in _ARROWS:
        head = "head2" if shape == "doublearrow" else "head"
        arrow = "-" if annotation[f"{head}style"] == "none" else _ARROWS[shape]
        if arrow != "-":
            length, breadth = annotation[f"{head}length"], annotation[f"{head}width"] / 3
            arrow += f",head_length={length},head_width={breadth}"
        ends = (left, bottom), (left + width, bottom + height)
        style |= {"color": color, "shrinkA": 0, "shrinkB": 0}
        target.add_artist(FancyArrowPatch(*ends, arrowstyle=arrow, **style))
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
