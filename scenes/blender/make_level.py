"""Builds a small level in Blender and exports it as glTF.

    blender --background --factory-startup --python-exit-code 1 --python make_level.py -- level.glb

A guardhouse of three closed rooms stands in a walled garden. A door swings, a rigged guard walks through it, and a
banner waves by a shape key. The furniture and the alpha-clipped foliage stay still.
"""

import argparse
import math
import random
import sys
from dataclasses import dataclass

import bmesh
import bpy
from bpy.types import Material, Mesh, Object
from mathutils import Matrix, Vector

Triple = tuple[float, float, float]

LAST_FRAME = 72
WALL_HEIGHT = 3.0
PLOT_SIZE = (26.0, 24.0)


def plain_material(name: str, color: Triple) -> Material:
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (*color, 1)
    return material


def leaf_material() -> Material:
    """Nine leaves on a clear ground. Only the blend mode Alpha Clip makes the exporter write a cutout."""
    side = 48
    pixels: list[float] = []
    for y in range(side):
        for x in range(side):
            u, v = (x % 16 - 7.5) / 8, (y % 16 - 7.5) / 8
            pixels += [0.25, 0.55, 0.15, float((u + v) ** 2 / 2.2 + (u - v) ** 2 / 0.7 < 1)]
    image = bpy.data.images.new("Leaves", side, side, alpha=True)
    image.pixels = pixels
    image.pack()

    material = plain_material("Leaves", (1, 1, 1))
    material.blend_method = "CLIP"
    tree = material.node_tree
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image = image
    tree.links.new(texture.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
    tree.links.new(texture.outputs["Alpha"], tree.nodes["Principled BSDF"].inputs["Alpha"])
    return material


def finished_mesh(name: str, shape: bmesh.types.BMesh, material: Material) -> Mesh:
    mesh = bpy.data.meshes.new(name)
    shape.to_mesh(mesh)
    shape.free()
    mesh.materials.append(material)
    return mesh


def boxes_mesh(name: str, material: Material, boxes: list[tuple[Triple, Triple]]) -> Mesh:
    """Each box is its centre and its size, and has eight vertices in a row."""
    shape = bmesh.new()
    for centre, size in boxes:
        bmesh.ops.create_cube(shape, size=1, matrix=Matrix.LocRotScale(centre, None, size))
    return finished_mesh(name, shape, material)


def table_mesh(name: str, material: Material, size: Triple) -> Mesh:
    width, depth, height = size
    legs = [((x * width * 0.42, y * depth * 0.4, height / 2), (0.07, 0.07, height)) for x in (-1, 1) for y in (-1, 1)]
    return boxes_mesh(name, material, [((0, 0, height), (width, depth, 0.06)), *legs])


def round_mesh(name: str, material: Material, radius: float, height: float) -> Mesh:
    shape = bmesh.new()
    bmesh.ops.create_cone(shape, cap_ends=True, segments=10, radius1=radius, radius2=radius * 0.85, depth=height,
                          matrix=Matrix.Translation((0, 0, height / 2)))
    return finished_mesh(name, shape, material)


def foliage_mesh(material: Material) -> Mesh:
    """Leaf cards scattered through a ball of radius 1."""
    dice = random.Random(1)
    shape = bmesh.new()
    shape.loops.layers.uv.new()
    for _ in range(16):
        turn = Matrix.Rotation(dice.random() * 6.28, 4, "Z") @ Matrix.Rotation(dice.random() * 3.14, 4, "X")
        bmesh.ops.create_grid(shape, x_segments=1, y_segments=1, size=0.55, calc_uvs=True,
                              matrix=turn @ Matrix.Translation((0, 0, 0.3 + dice.random() * 0.4)))
    return finished_mesh("Foliage", shape, material)


@dataclass
class Kit:
    """What all plots share."""

    cloth: Material
    meshes: dict[str, Mesh]


def make_kit() -> Kit:
    stone = plain_material("Stone", (0.62, 0.58, 0.5))
    wood = plain_material("Wood", (0.45, 0.25, 0.1))
    unit_box: list[tuple[Triple, Triple]] = [((0, 0, 0.5), (1, 1, 1))]
    meshes = [
        boxes_mesh("Wall", stone, unit_box),
        boxes_mesh("Ground", plain_material("Grass", (0.3, 0.36, 0.18)), unit_box),
        boxes_mesh("Crate", wood, unit_box),
        boxes_mesh("Door", wood, [((0, 0.7, 1.1), (0.08, 1.4, 2.2)), ((0, 1.25, 1.05), (0.2, 0.06, 0.06))]),
        table_mesh("Table", wood, (1.8, 0.9, 0.8)),
        table_mesh("Stool", wood, (0.4, 0.4, 0.45)),
        round_mesh("Barrel", wood, 0.38, 0.95),
        round_mesh("Pillar", stone, 0.22, WALL_HEIGHT),
        round_mesh("Trunk", wood, 0.2, 2.6),
        foliage_mesh(leaf_material()),
    ]
    return Kit(plain_material("Cloth", (0.6, 0.08, 0.06)), {mesh.name: mesh for mesh in meshes})


def animate(owner: bpy.types.bpy_struct, path: str, keys: dict[int, float], index: int = -1) -> None:
    """`index` picks one number of a vector."""
    for frame, value in keys.items():
        if index < 0:
            setattr(owner, path, value)
        else:
            getattr(owner, path)[index] = value
        owner.keyframe_insert(path, index=index, frame=frame)


def aim(thing: Object, direction: Triple) -> None:
    thing.rotation_euler = Vector(direction).to_track_quat("-Z", "Y").to_euler()


class Plot:
    """One guardhouse and its garden. The house spans x from -9 to 9 and y from 0 to 7."""

    def __init__(self, kit: Kit, origin: Triple) -> None:
        self.kit = kit
        self.origin = Vector(origin)

    def add(self, name: str, data: bpy.types.ID, place: Triple) -> Object:
        thing = bpy.data.objects.new(name, data)
        thing.location = self.origin + Vector(place)
        bpy.context.collection.objects.link(thing)
        return thing

    def prop(self, mesh: str, place: Triple, size: Triple = (1, 1, 1), turn: float = 0) -> Object:
        thing = self.add(mesh, self.kit.meshes[mesh], place)
        thing.scale = size
        thing.rotation_euler[2] = turn
        return thing

    def build_walls(self) -> None:
        self.prop("Ground", (0, -2, -0.3), (*PLOT_SIZE, 0.29))
        self.prop("Wall", (0, 3.5, -0.1), (18, 7, 0.1)).name = "Floor"
        self.prop("Wall", (0, 3.5, WALL_HEIGHT), (18.8, 7.8, 0.25)).name = "Roof"
        for x in (-6, 0, 6):
            for y in (0, 7):
                self.prop("Wall", (x, y, 0), (6, 0.3, WALL_HEIGHT))
        for x in (-9, 9):
            self.prop("Wall", (x, 3.5, 0), (0.3, 7.3, WALL_HEIGHT))
        for x in (-4, 4):
            for middle in (1.4, 5.6):
                self.prop("Wall", (x, middle, 0), (0.3, 2.8, WALL_HEIGHT))
            self.prop("Wall", (x, 3.5, 2.2), (0.3, 1.4, WALL_HEIGHT - 2.2)).name = "Lintel"
        for side in (-1, 1):
            self.prop("Wall", (side * 12.5, -2, 0), (0.4, 23, 1.2))
            self.prop("Wall", (side * 7, -13.5, 0), (11, 0.4, 1.2))

    def furnish(self) -> None:
        for x, y in ((0.3, 5.4), (6.8, 5.2), (6.8, 1.8)):
            self.prop("Table", (x, y, 0))
            for across, along in ((-0.5, -0.8), (0.5, -0.8), (-0.5, 0.8), (0.5, 0.8)):
                self.prop("Stool", (x + across, y + along, 0), turn=across + along)
        for x in (-2.2, 2.2):
            for y in (1.6, 5.4):
                self.prop("Pillar", (x, y, 0))
        for index in range(6):
            self.prop("Barrel", (-8.3 + index % 3 * 0.85, 6.3 - index // 3 * 0.85, 0))
            self.prop("Crate", (-8.2 + index % 3 * 1.1, 0.9, index // 3 * 0.8), (0.8, 0.8, 0.8), index * 0.2)
        self.prop("Barrel", (3.2, 6.2, 0), (0.7, 0.7, 0.6))
        self.prop("Foliage", (3.2, 6.2, 1.1), (0.6, 0.6, 0.7)).name = "Fern"

    def plant(self) -> None:
        for index, (x, y) in enumerate(((-9, -5), (-4, -9), (4, -4.5), (9, -9))):
            self.prop("Trunk", (x, y, 0))
            self.prop("Foliage", (x, y, 3.4), (1.9, 1.9, 1.5), index).name = "Crown"
        for index in range(10):
            self.prop("Foliage", (index * 2.2 - 9.9, -1.4, 0.5), (0.8, 0.8, 0.7), index).name = "Bush"

    def hang_door(self) -> None:
        door = self.prop("Door", (-4, 2.8, 0))
        animate(door, "rotation_euler", {4: 0, 22: -1.75}, 2)

    def hang_banner(self) -> None:
        shape = bmesh.new()
        bmesh.ops.create_grid(shape, x_segments=3, y_segments=8, size=0.5,
                              matrix=Matrix.Rotation(math.pi / 2, 4, "X") @ Matrix.Diagonal((1, 1.8, 1, 1)))
        banner = self.add("Banner", finished_mesh("Banner", shape, self.kit.cloth), (-0.9, 6.4, 1.9))
        banner.shape_key_add(name="Basis")
        wave = banner.shape_key_add(name="Wave")
        for point in wave.data:
            point.co.y -= (0.9 - point.co.z) * (0.2 + 0.1 * math.sin(point.co.z * 6))
        animate(wave, "value", {24: 0, 36: 1, 48: 0})

    def post_guard(self) -> None:
        """Each limb is one box and one bone. The guard faces +x, waits for the door, walks and stops."""
        limbs: dict[str, tuple[Triple, Triple]] = {
            "Body": ((0, 0, 1.2), (0.26, 0.44, 0.64)),
            "Head": ((0, 0, 1.68), (0.24, 0.22, 0.28)),
            "Leg.L": ((0, 0.12, 0.44), (0.17, 0.17, 0.88)),
            "Leg.R": ((0, -0.12, 0.44), (0.17, 0.17, 0.88)),
            "Arm.R": ((0, -0.3, 1.15), (0.12, 0.12, 0.7)),
            "Arm.L": ((0, 0.3, 1.15), (0.12, 0.12, 0.7)),
        }
        rig = self.add("Rig", bpy.data.armatures.new("Rig"), (-5.5, 3.6, 0))
        bpy.context.view_layer.objects.active = rig
        bpy.ops.object.mode_set(mode="EDIT")
        for name, ((x, y, z), (_, _, height)) in limbs.items():
            bone = rig.data.edit_bones.new(name)
            bone.head, bone.tail = (x, y, z + height / 2), (x, y, z - height / 2)
            bone.parent = None if name == "Body" else rig.data.edit_bones["Body"]
        bpy.ops.object.mode_set(mode="OBJECT")

        guard = self.add("Guard", boxes_mesh("Guard", self.kit.cloth, list(limbs.values())), (0, 0, 0))
        guard.parent, guard.location = rig, (0, 0, 0)
        guard.modifiers.new("Armature", "ARMATURE").object = rig
        for index, name in enumerate(limbs):
            guard.vertex_groups.new(name=name).add(list(range(index * 8, index * 8 + 8)), 1, "REPLACE")

        animate(rig, "location", {16: self.origin.x - 5.5, 56: self.origin.x - 1}, 0)
        for index, name in enumerate(list(limbs)[2:]):
            bone = rig.pose.bones[name]
            bone.rotation_mode = "XYZ"
            strides = {20 + 8 * step: 0.5 * (-1) ** (step + index) for step in range(5)}
            animate(bone, "rotation_euler", {16: 0, **strides, 56: 0, LAST_FRAME: 0}, 2)

    def lamp(self, name: str, kind: str, place: Triple, watts: float) -> Object:
        light = bpy.data.lights.new(name, kind)
        light.energy = watts
        light.color = (1, 0.85, 0.65)
        return self.add(name, light, place)

    def light(self) -> None:
        self.lamp("HallLamp", "POINT", (0, 3, 2.3), 60)
        self.lamp("StoreLamp", "POINT", (-6.8, 3, 2.3), 25)
        self.lamp("MessLamp", "POINT", (6.8, 3.5, 2.3), 25)
        porch = self.lamp("PorchSpot", "SPOT", (0, -0.6, 2.8), 150)
        porch.data.spot_size = math.radians(90)
        aim(porch, (0.4, -1, -0.8))


def build_level(plots: int) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = 0, LAST_FRAME
    kit = make_kit()
    columns = math.ceil(math.sqrt(plots))
    for index in range(plots):
        plot = Plot(kit, (index % columns * PLOT_SIZE[0], index // columns * PLOT_SIZE[1], 0))
        plot.build_walls()
        plot.furnish()
        plot.plant()
        plot.hang_door()
        plot.hang_banner()
        plot.post_guard()
        plot.light()

    first = Plot(kit, (0, 0, 0))
    aim(first.lamp("Sun", "SUN", (0, 0, 12), 1), (0.5, 0.6, -1))
    camera = first.add("Camera", bpy.data.cameras.new("Camera"), (3.5, 2.4, 1.7))
    camera.data.lens = 22
    aim(camera, (-1, 0.3, -0.1))
    bpy.context.scene.frame_set(0)


def main() -> None:
    parser = argparse.ArgumentParser(prog="make_level.py", description="Builds a small level and exports it.")
    parser.add_argument("file", help="the .glb to write")
    parser.add_argument("--plots", type=int, default=1, help="how many guardhouses, each with its garden and lamps")
    parser.add_argument("--defaults", action="store_true", help="leave Punctual Lights and Cameras unticked")
    arguments = parser.parse_args(sys.argv[sys.argv.index("--") + 1:] if "--" in sys.argv else [])
    if arguments.plots < 1:
        parser.error("--plots must be at least 1")
    build_level(arguments.plots)
    ticked = {} if arguments.defaults else {"export_lights": True, "export_cameras": True}
    bpy.ops.export_scene.gltf(filepath=arguments.file, **ticked)


main()
