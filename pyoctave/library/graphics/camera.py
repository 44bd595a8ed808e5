"""The view of a three-dimensional plot, and its lights."""

from __future__ import annotations

import numpy as np

from pyoctave.errors import invalid_call, unsupported
from pyoctave.graphics import access
from pyoctave.graphics.camera import DISTANCE, Camera, angles, direction
from pyoctave.graphics.geometry import GEOMETRY, grid_points
from pyoctave.graphics.model import Graphic
from pyoctave.library.graphics.calls import OBLIQUE_VIEW, Call, command
from pyoctave.library.graphics.surfaces import meshes
from pyoctave.runtime.registry import builtin
from pyoctave.values.convert import doubles, simplify
from pyoctave.values.model import Array, Value

_VIEWS = {2: np.array([[0.0, 90]]), 3: OBLIQUE_VIEW}
_LIGHT_OFFSETS = {"right": (30, 30), "left": (-30, 30), "headlight": (0, 0)}
_REFLECTANCES = (
    *("ambientstrength", "diffusestrength", "specularstrength"),
    *("specularexponent", "specularcolorreflectance"),
)
_MATERIALS = {
    "default": (0.3, 0.6, 0.9, 10, 1),
    "dull": (0.3, 0.8, 0, 10, 1),
    "metal": (0.3, 0.3, 1, 25, 0.5),
    "shiny": (0.3, 0.6, 0.9, 20, 1),
}


def _numbers(call: Call, *counts: int) -> Array:
    """The numbers that come next, whether in one vector or one by one."""
    numbers = np.concatenate([np.zeros(0), *(each.ravel() for each in call.data())])
    if numbers.size not in counts or not np.isfinite(numbers).all():
        raise invalid_call(call.who)
    return numbers


def _chosen(call: Call, *kinds: str) -> list[Graphic]:
    """The objects of these kinds that the arguments start with, if they do."""
    if not call.rest or call.has(str):
        return []
    found = [call.scene.objects.get(handle) for handle in doubles(call.rest[0]).ravel().tolist()]
    chosen = [each for each in found if each and each.kind in kinds]
    if len(chosen) < len(found):
        return []
    del call.rest[0]
    return chosen


@builtin("view")
@command
def view(call: Call) -> Value:
    """view (azimuth, elevation)
    view ([x y z])
    view (2)
    view (3)
    [azimuth, elevation] = view ()

    Look at the axes from two angles in degrees, from a direction, from above (2), or obliquely (3).

    Example: surf (peaks (20)); view (45, 60)
    """
    numbers = _numbers(call, 0, 1, 2, 3)
    call.done()
    if numbers.size == 1 and numbers[0] not in _VIEWS:
        raise invalid_call("view")
    if numbers.size:
        given = _VIEWS[numbers[0]] if numbers.size == 1 else numbers[None]
        access.put(call.axes, "view", angles(numbers) if numbers.size == 3 else given)
    if call.nargout > 1:
        return tuple(call.axes.numbers("view"))
    return call.axes["view"] if call.nargout or not numbers.size else None


@builtin("camorbit")
@command
def camorbit(call: Call) -> None:
    """camorbit (azimuth, elevation)
    camorbit (azimuth, elevation, "camera")

    Move the camera round its target by two angles in degrees: about the z axis, or its own axes.

    Example: surf (peaks (20)); camorbit (30, 0)
    """
    turn = _numbers(call, 2)
    system = call.word("data", "camera")
    if call.rest and not call.word("z"):
        raise unsupported("camorbit", "an axis other than z")
    if system != "camera":
        return access.put(call.axes, "view", call.axes["view"] + turn)
    camera = Camera(call.axes)
    basis = camera.basis @ _rotation(camera.basis[1], turn[0])
    _, up, toward = basis @ _rotation(basis[0], -turn[1])
    access.put(call.axes, "view", angles(toward))
    up = up / camera.scale
    return access.put(call.axes, "cameraupvector", up[None] / np.linalg.norm(up))


@builtin("camzoom")
@command
def camzoom(call: Call) -> None:
    """camzoom (factor)

    Magnify a 3-D plot by narrowing the camera's angle of view.

    Example: surf (peaks (20)); camzoom (1.2)
    """
    (factor,) = _numbers(call, 1)
    call.done()
    if factor <= 0:
        raise call.error("ZF must be positive")
    half = np.radians(access.get(call.axes, "cameraviewangle")) / 2
    access.put(
        call.axes, "cameraviewangle", float(np.degrees(2 * np.arctan(np.tan(half) / factor)))
    )


def _rotation(axis: Array, degrees: float) -> Array:
    """The matrix that turns row vectors about an axis, by the right-hand rule."""
    unit, angle = axis / np.linalg.norm(axis), np.radians(degrees)
    along = np.outer(unit, unit)
    return along + np.cos(angle) * (np.eye(3) - along) + np.sin(angle) * np.cross(unit, np.eye(3))


@builtin("camroll")
@command
def camroll(call: Call) -> None:
    """camroll (degrees)

    Turn the camera about its line of sight.

    Example: surf (peaks (20)); camroll (20)
    """
    (angle,), camera = _numbers(call, 1), Camera(call.axes)
    call.done()
    up = camera.basis[1] @ _rotation(camera.toward, -angle) / camera.scale
    access.put(call.axes, "cameraupvector", up[None] / np.linalg.norm(up))


@builtin("camlookat")
@command
def camlookat(call: Call) -> None:
    """camlookat (h)
    camlookat ()

    Aim the camera at some objects, or all in the axes, so that they fill the view.

    Example: h = surf (peaks (20)); camlookat (h)
    """
    chosen = _chosen(call, *GEOMETRY) or [e for e in call.axes.descendants() if e.kind in GEOMETRY]
    call.done()
    if chosen:
        axes = chosen[0].within("axes")
        camera = Camera(axes)
        boxed = camera.boxed(np.vstack([GEOMETRY[e.kind](e).reshape(-1, 3) for e in chosen]))
        low, high = np.fmin.reduce(boxed, initial=1), np.fmax.reduce(boxed, initial=-1)
        reach = (abs(camera.basis[:2]) @ (high - low)).max() / 2 or 1
        access.put(axes, "cameratarget", camera.unboxed((low + high) / 2)[None])
        access.put(axes, "cameraviewangle", float(np.degrees(2 * np.arctan(reach / DISTANCE))))


@builtin("rotate")
@command
def rotate(call: Call) -> None:
    """rotate (h, direction, degrees)
    rotate (h, direction, degrees, origin)

    Turn the data of lines, patches and surfaces about [x y z] or [azimuth elevation]. The axis goes
    through the middle of the limits unless an origin is given.

    Example: h = surf (peaks (20)); rotate (h, [0 0 1], 45)
    """
    chosen = _chosen(call, "line", "patch", "surface", "scatter")
    axis, angle, *origin = (each.ravel() for each in call.data(2, 3))
    if not chosen or call.rest or axis.size not in (2, 3) or angle.size != 1:
        raise invalid_call("rotate")
    if axis.size == 2:
        axis = direction(axis[0] + 90, axis[1])
    middle = origin[0] if origin else Camera(chosen[0].within("axes")).limits.mean(axis=0)
    for each in chosen:
        places = grid_points(each) if each.kind == "surface" else GEOMETRY[each.kind](each)
        turned = (places - middle) @ _rotation(axis, angle[0]) + middle
        if each.kind == "patch":
            access.put(each, "vertices", turned)
        else:
            each.update(**{f"{name}data": simplify(turned[..., k]) for k, name in enumerate("xyz")})


@builtin("light")
@command
def light(call: Call) -> Graphic:
    """light ()
    h = light ("Position", [x y z], property, value, ...)

    Add a light, which shades the surfaces and patches of the axes.

    Example: sphere (40); shading flat; light ("Position", [-1 -1 1])
    """
    return call.add("light")


@builtin("camlight")
@command
def camlight(call: Call) -> Graphic:
    """camlight right
    camlight left
    camlight headlight
    h = camlight (light, azimuth, elevation, style)

    Add a light, or move one, to a place beside the camera.

    Example: sphere (40); shading flat; camlight
    """
    chosen = _chosen(call, "light")
    offset = _numbers(call, 0, 2)
    offset = (
        offset if offset.size else np.array(_LIGHT_OFFSETS[call.word(*_LIGHT_OFFSETS) or "right"])
    )
    style = call.word("local", "infinite") or "local"
    call.done()
    lamp = chosen[0] if chosen else call.add("light")
    camera = Camera(lamp.within("axes"))
    across, back, up = direction(*offset)
    toward = np.array([across, up, -back]) @ camera.basis
    place = camera.unboxed(toward * DISTANCE) if style == "local" else toward / camera.scale
    lamp.update(position=place[None], style=style)
    return lamp


@builtin("lightangle")
@command
def lightangle(call: Call) -> Value:
    """h = lightangle (azimuth, elevation)
    lightangle (h, azimuth, elevation)
    [azimuth, elevation] = lightangle (h)

    Add a light, or move one, to two angles in degrees as for view; or get those angles.

    Example: sphere (40); shading flat; lightangle (45, 30)
    """
    chosen = _chosen(call, "light")
    place = _numbers(call, 2, *([0] if chosen else []))
    call.done()
    if not place.size:
        return tuple(angles(chosen[0].numbers("position"))[0])
    lamp = chosen[0] if chosen else call.add("light")
    lamp.update(position=direction(*place)[None], style="infinite")
    return lamp


@builtin("lighting")
@command
def lighting(call: Call) -> None:
    """lighting flat
    lighting gouraud
    lighting none

    Choose whether lights shade the surfaces and patches of the axes.

    Example: sphere (40); light; lighting none
    """
    mode = call.word("flat", "gouraud", "phong", "none")
    if not mode or call.rest:
        raise call.error('MODE must be "none", "flat", or "gouraud"')
    for mesh in meshes(call.axes):
        mesh.update(facelighting=mode)


@builtin("material")
@command
def material(call: Call) -> None:
    """material shiny
    material ([ambient diffuse specular exponent reflectance])
    material (h, ...)

    Set how surfaces and patches reflect light: "shiny", "dull", "metal", "default", or 3 to 5
    numbers.

    Example: sphere (40); light; material dull
    """
    chosen = _chosen(call, "patch", "surface") or meshes(call.axes)
    name = call.word(*_MATERIALS)
    strengths = _MATERIALS[name] if name else _numbers(call, 3, 4, 5)
    call.done()
    for mesh in chosen:
        mesh.update(**dict(zip(_REFLECTANCES, map(float, strengths))))
