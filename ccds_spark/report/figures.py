"""The report's figures, as SVG that serves both inside the page and as a file of its own."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from ccds_spark._util.display import printable
from ccds_spark.report.wording import percent, shorten

# Okabe and Ito's colours, which readers with colour blindness can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00")
_GREY, _RULE, _INK = "#6b7280", "#e5e7eb", "#1f2937"
_WIDTH = 400  # narrow enough to read on a phone, or in one column of a paper
_LINE = 18

MAX_CURVES = len(_COLOURS)
"""Not counting the baseline."""


class Series(NamedTuple):
    label: str
    values: Sequence[Any]
    baseline: bool = False


class _Canvas:
    def __init__(self, title: str, height: float) -> None:
        self._root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
        size = {"width": _WIDTH, "height": height}
        _set(self._root, **size, viewBox=f"0 0 {_WIDTH} {height:g}", fill=_INK, font_size=12)
        _set(self._root, font_family="Helvetica, Arial, sans-serif")
        SubElement(self._root, "title").text = printable(title)
        self.add("rect", **size, fill="white")

    def add(self, tag: str, **attributes: float | str) -> Element:
        return _set(SubElement(self._root, tag), **attributes)

    def text(
        self, x: float, y: float, text: str, anchor: str = "start", room: int = 320, angle: int = 0
    ) -> Element:
        """Text that would be wider than `room` is cut short."""
        limit = min(len(text), room // 5)
        while _text_width(short := shorten(text, limit)) > room:
            limit -= 1
        place = f"translate({x:g} {y:g}) rotate({angle})"
        element = self.add("text", transform=place, dy=4, text_anchor=anchor)
        element.text = printable(short)
        return element

    def line(self, points: Sequence[Sequence[float]], colour: str, **style: float | str) -> None:
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        self.add("polyline", points=path, fill="none", stroke=colour, **style)

    def legend(self, x: float, y: float, series: Sequence[Series]) -> None:
        for i, each in enumerate(series):
            height = y + i * _LINE
            self.line([(x, height), (x + 20, height)], _colour(i, each), **_stroke(each))
            self.text(x + 27, height, each.label)

    def __str__(self) -> str:
        return tostring(self._root, encoding="unicode")


def roc_curves(title: str, curves: Sequence[Series]) -> str:
    """Each curve's values are points: (false positive rate, true positive rate)."""
    left, top, side = 52, 12, 330
    bottom = top + side
    canvas = _Canvas(title, bottom + 54 + _LINE * len(curves))
    for tick in np.linspace(0, 1, 6):
        x, y = left + side * tick, bottom - side * tick
        canvas.line([(x, top), (x, bottom)], _RULE)
        canvas.line([(left, y), (left + side, y)], _RULE)
        canvas.text(x, bottom + 12, f"{tick:.1f}", "middle")
        canvas.text(left - 6, y, f"{tick:.1f}", "end")
    canvas.line([(left, bottom), (left + side, top)], _RULE)
    canvas.text(left + side / 2, bottom + 30, "False positive rate", "middle")
    canvas.text(14, top + side / 2, "True positive rate", "middle", angle=-90)
    for i, curve in reversed(list(enumerate(curves))):  # The first is drawn on top.
        points = [(left + side * x, bottom - side * y) for x, y in curve.values]
        canvas.line(points, _colour(i, curve), **_stroke(curve))
    canvas.legend(left, bottom + 56, curves)
    return str(canvas)


def intervals(title: str, axis: str, names: Sequence[str], series: Sequence[Series]) -> str:
    """A band for each name. A series has an estimate for each, or None; its coverage is shown."""
    left = min(150, 14 + math.ceil(max(map(_text_width, names))))
    width, step = 345 - left, 13
    top, band = 20, step * len(series) + 10
    bottom = top + band * len(names)
    canvas = _Canvas(title, bottom + 54 + _LINE * len(series))
    ends = [e[key] for each in series for e in each.values if e for key in ("value", "low")]
    start = np.floor(10 * min([0.5, *(end for end in ends if end is not None)])) / 10

    def x(value: float) -> float:
        return left + width * (value - start) / (1 - start)

    tenths = 1 if start > 0.35 else 2 if start > -0.25 else 5
    for tick in np.arange(10, round(10 * start) - 1, -tenths) / 10:
        canvas.line([(x(tick), top), (x(tick), bottom)], _RULE)
        canvas.text(x(tick), bottom + 12, f"{tick:.1f}", "middle")
    canvas.text(left + width / 2, bottom + 30, axis, "middle")
    canvas.text(_WIDTH - 6, 10, "scored", "end")
    for row, name in enumerate(names):
        upper = top + band * row
        canvas.text(left - 10, upper + band / 2, name, "end", room=left - 12)
        canvas.line([(4, upper + band), (_WIDTH - 4, upper + band)], _RULE)
        for i, each in enumerate(series):
            found, y, colour = each.values[row], upper + 5 + step * (i + 0.5), _colour(i, each)
            if not found or found["value"] is None:
                continue
            if found["low"] is not None:
                canvas.line([(x(found["low"]), y), (x(found["high"]), y)], colour, **_stroke(each))
            canvas.add("circle", cx=x(found["value"]), cy=y, r=4, fill=colour)
            canvas.text(_WIDTH - 6, y, percent(found), "end").set("fill", colour)
    canvas.legend(52, bottom + 56, series)
    return str(canvas)


def heat_map(title: str, labels: Sequence[str], matrix: Sequence[Sequence[float]]) -> str:
    """A square matrix with entries from 0 to 1, shaded by square root so that small ones show."""
    left, top, side = 100, 30, 288
    cell, bottom = side / len(labels), top + side
    canvas = _Canvas(title, bottom + 108)
    canvas.text(left + side / 2, 14, title, "middle", room=280)
    for i, label in enumerate(labels):
        middle = cell * (i + 0.5)
        canvas.text(left - 6, top + middle, label, "end", room=94)
        canvas.text(left + middle, bottom + 8, label, "end", room=94, angle=-50)
        for j, value in enumerate(matrix[i]):
            place = {"x": left + cell * j, "y": top + cell * i}
            box = canvas.add("rect", **place, width=cell - 1, height=cell - 1, fill=_shade(value))
            SubElement(box, "title").text = printable(f"{label}, {labels[j]}: {value:.4f}")
    for i, value in enumerate((0, 0.01, 0.05, 0.2, 0.5)):
        x = left + 58 * i
        canvas.add("rect", x=x, y=bottom + 88, width=14, height=14, fill=_shade(value))
        canvas.text(x + 18, bottom + 95, f"{value:g}")
    return str(canvas)


def _text_width(text: str) -> float:
    """Roughly, at 12 pixels, in the widest font that may stand in for Helvetica."""
    wide = sum(c.isupper() or c in "mw%@…" or not c.isascii() for c in text)
    narrow = sum(c in " .,:()-fijlrt" for c in text)
    return 7.5 * len(text) + 4 * wide - 3 * narrow


def _shade(value: float) -> str:
    ramp = np.array([(243, 246, 250), (107, 174, 214), (8, 81, 156), (4, 22, 56)])
    channels = (round(np.interp(value**0.5, (0, 0.2, 0.5, 1), stops)) for stops in ramp.T)
    return "#{:02x}{:02x}{:02x}".format(*channels)


def _colour(index: int, series: Series) -> str:
    return _GREY if series.baseline else _COLOURS[index]


def _stroke(series: Series) -> Mapping[str, float | str]:
    return {"stroke_width": 2, "stroke_dasharray": "5 3" if series.baseline else "none"}


def _set(element: Element, **attributes: float | str) -> Element:
    for name, value in attributes.items():
        element.set(name.replace("_", "-"), value if isinstance(value, str) else f"{value:g}")
    return element
