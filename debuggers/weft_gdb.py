"""GDB support for Weft. Load it with `source weft_gdb.py`.

Handles print as `812v3`, a world prints a summary, and `weft entity WORLD ENTITY` lists what an
entity holds. It only reads memory and calls nothing in the program, so it works on core files.
"""

from __future__ import annotations

import re
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import gdb  # type: ignore  # It exists only inside GDB.

PAGE_SLOTS = 1024
SLOT_LIMIT = 0x80000000
NONE = 0xFFFFFFFF
ALL_64 = (1 << 64) - 1
ANY = 0xFFFFFFFF00000001
NULL_TARGET = 0xFFFFFFFF00000000
# src/relations/graph.hpp's Edge: ends[2], next[2], previous[2] and a serial. It is spelt out
# because a library built without debug information does not describe it.
EDGE = struct.Struct("=6IQ")
EDGES_PER_CHUNK = 512
NUMBERS = dict(zip("i8 i16 i32 i64 u8 u16 u32 u64 f32 f64".split(), "bhiqBHIQfd"))
# A damaged world must not hang the debugger.
MOST_ITEMS = 200


def spell(handle: int) -> str:
    if handle in (0, ANY):
        return "*" if handle else "null"
    return f"{handle >> 32}v{handle & NONE}"


def read(address: int, size: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, size)) if size else b""


def number_at(address: int, code: str) -> int:
    return int(struct.unpack(code, read(address, struct.calcsize(code)))[0])


def value_at(address: int, of: gdb.Type) -> gdb.Value:
    return gdb.Value(address).cast(of.pointer()).dereference()


def bits_of(entity: gdb.Value) -> int:
    return int(entity["bits_"]) & ALL_64


def enumerator(value: gdb.Value) -> str:
    return str(value).rpartition("::")[2]


def member_names(value: gdb.Value) -> set[str]:
    return {field.name for field in value.type.strip_typedefs().fields()}


def text_of(view: gdb.Value) -> str:
    """Reads a std::string_view of libstdc++ or libc++."""
    for data, size in (("_M_str", "_M_len"), ("__data_", "__size_"), ("__data", "__size")):
        if data in member_names(view):
            return read(int(view[data]), int(view[size])).decode(errors="replace")
    raise gdb.GdbError("weft: this standard library's string_view is not known.")


def string_at(shape: gdb.Value, address: int) -> str:
    """Spells a std::string. A program that never uses one has no debug information for it."""
    start = struct.Struct("PN")
    # libstdc++ keeps a pointer, a length and a buffer of 16 bytes.
    if "_M_str" in member_names(shape["name"]) and int(shape["size"]) == start.size + 16:
        pointer, length = start.unpack(read(address, start.size))
        text = read(pointer, min(length, MOST_ITEMS)).decode(errors="replace")
        return f'"{text}"' + ("..." if length > MOST_ITEMS else "")
    try:
        return str(value_at(address, gdb.lookup_type("std::string")))
    except gdb.error:
        return unknown(shape, address)


class Vector:
    """A weft::detail::Vector."""

    def __init__(self, value: gdb.Value) -> None:
        element = value.type.strip_typedefs().template_argument(0)
        self.data = value["data_"].cast(element.pointer())
        self.size = int(value["size_"])

    def __getitem__(self, index: int) -> gdb.Value:
        return self.data[index]

    def __iter__(self) -> Iterator[gdb.Value]:
        return (self.data[index] for index in range(self.size))


def look_up(table: gdb.Value, key: int) -> int | None:
    """Searches a weft::detail::HashMap."""
    entries = Vector(table["entries_"])
    mixed = (key ^ key >> 32) * 0x9E3779B97F4A7C15 & ALL_64
    for step in range(entries.size):
        entry = entries[((mixed ^ mixed >> 29) + step) % entries.size]
        if int(entry["key"]) == ALL_64:
            break
        if int(entry["key"]) == key:
            return int(entry["value"])
    return None


def listed(count: int, item: Callable[[int], str]) -> str:
    shown = [item(index) for index in range(min(count, MOST_ITEMS))]
    return ", ".join(shown + ["..."] * (count > MOST_ITEMS))


def record(shape: gdb.Value, locate: Callable[[gdb.Value], int]) -> str:
    def item(index: int) -> str:
        field = shape["fields"][index]
        return f"{text_of(field['name'])} = {described(field['shape'], locate(field))}"

    return "{" + listed(int(shape["field_count"]), item) + "}"


def unknown(sized: gdb.Value, address: int) -> str:
    return f"<{int(sized['size'])} bytes at {address:#x}>"


def described(shape: gdb.Value, address: int) -> str:
    """Spells a value from its description, which needs no debug information about its type."""
    kind = enumerator(shape["kind"])
    if kind in NUMBERS:
        number = struct.unpack("=" + NUMBERS[kind], read(address, int(shape["size"])))[0]
        for index in range(int(shape["enumerator_count"])):
            item = shape["enumerators"][index]
            if int(item["bits"]) == number & ALL_64:
                return text_of(item["name"])
        return format(number, {"f32": ".9g", "f64": ".17g"}.get(kind, "d"))
    if kind == "boolean":
        return "true" if number_at(address, "B") else "false"
    if kind == "entity":
        return spell(number_at(address, "Q"))
    if kind == "string":
        return string_at(shape, address)
    if kind == "record":
        return record(shape, lambda field: address + int(field["offset"]))
    if kind == "array":
        element, size = shape["element"], int(shape["element"]["size"])
        items = listed(int(shape["count"]), lambda i: described(element, address + i * size))
        return f"[{items}]"
    return unknown(shape, address)


def is_readable(shape: gdb.Value) -> bool:
    """Whether described() can spell all of it. Vectors and codecs would need a call."""
    kind = enumerator(shape["kind"])
    if kind == "record":
        count = int(shape["field_count"])
        return all(is_readable(shape["fields"][i]["shape"]) for i in range(count))
    return is_readable(shape["element"]) if kind == "array" else kind not in ("vector", "codec")


def label(column: gdb.Value) -> str:
    if enumerator(column["role"]) == "entity":
        return spell(bits_of(column["id"]))
    shape = column["type"]["shape"]
    return (text_of(shape["name"]) if int(shape) else "") or text_of(column["type"]["name"])


def value_text(column: gdb.Value, address: int) -> str:
    """Spells a whole value: from its fields, or else as GDB prints its C++ type."""
    info = column["type"]
    shape = info["shape"]
    if not (int(shape) and is_readable(shape)) and enumerator(column["role"]) == "type":
        try:
            name = text_of(info["name"]).replace("{anonymous}", "(anonymous namespace)")
            found = gdb.lookup_type(name)
            if found.sizeof == int(info["size"]):
                return str(value_at(address, found).format_string(pretty_structs=False))
        except gdb.error:
            pass
    return described(shape, address) if int(shape) else unknown(info, address)


def block_of(column: gdb.Value, slot: int) -> gdb.Value:
    return Vector(column["directory"])[slot // PAGE_SLOTS - int(column["first_page"])]


def address_in(column: gdb.Value, slot: int) -> int:
    """Where a holder's whole value is."""
    if enumerator(column["layout"]) == "sparse":
        return look_up(column["cells"], slot) or 0
    values = int(block_of(column, slot)) + int(column["values_start"])
    return values + slot % PAGE_SLOTS * int(column["type"]["size"])


def component_text(column: gdb.Value, slot: int) -> str:
    if int(column["type"]["size"]) == 0:
        return label(column)
    if enumerator(column["layout"]) != "fields":
        return f"{label(column)} = {value_text(column, address_in(column, slot))}"
    values = int(block_of(column, slot)) + int(column["values_start"])

    def lane(field: gdb.Value) -> int:
        start = values + int(field["offset"]) * PAGE_SLOTS
        return start + slot % PAGE_SLOTS * int(field["shape"]["size"])

    return f"{label(column)} = {record(column['type']['shape'], lane)}"


@dataclass
class World:
    storage: gdb.Value

    @staticmethod
    def of(value: gdb.Value) -> World:
        """Accepts a weft::World or a weft_world, or a pointer or a reference to one."""
        while value.type.strip_typedefs().code in (gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_REF):
            value = value.referenced_value()
        name = value.type.strip_typedefs().tag
        if name == "weft_world":
            if not member_names(value):
                raise gdb.GdbError("weft: a weft_world needs weft::c to be built with -g.")
            value = value["weak_world"]
        elif name != "weft::World":
            raise gdb.GdbError(f"weft: expected a world, but got a {value.type}.")
        if not int(value["storage_"]) or bool(value["storage_"]["vacant"]):
            raise gdb.GdbError("weft: that world was moved from or destroyed.")
        return World(value["storage_"].dereference())

    def page(self, slot: int) -> gdb.Value:
        return Vector(self.storage["slot_table"]["pages"])[slot // PAGE_SLOTS]

    def handle(self, slot: int) -> int:
        return bits_of(self.page(slot)["handles"][slot % PAGE_SLOTS])

    def occupant(self, index: int) -> int | None:
        """The slot of the living entity that has an index."""
        table = self.storage["entities"]
        dense = Vector(table["dense"])
        if index < dense.size:
            slot = int(dense[index]["slot"])
        else:
            packed = look_up(table["far_records"], index)
            slot = NONE if packed is None else packed & NONE
        return slot if slot < SLOT_LIMIT else None

    def column(self, handle: int) -> gdb.Value | None:
        registry = self.storage["registry"]
        address = look_up(registry["by_id_"], handle)
        return None if address is None else gdb.Value(address).cast(registry["name"].type)

    def columns(self, slot: int) -> Iterator[gdb.Value]:
        page, offset = self.page(slot), slot % PAGE_SLOTS
        for block in Vector(page["blocks"]):
            if int(block["words"][offset // 64]) >> offset % 64 & 1:
                yield block["column"]
        nodes = Vector(self.storage["rare_ids"]["nodes_"])
        node = int(page["rare_ids"][offset]) if int(page["rare_ids"]) else NONE
        for _ in range(nodes.size):
            if node == NONE:
                break
            yield nodes[node]["column"]
            node = int(nodes[node]["next"])

    def name(self, handle: int) -> str:
        column = self.column(handle)
        return spell(handle) if column is None else label(column)

    def pairs(self, outgoing: gdb.Value, slot: int) -> Iterator[tuple[int, str]]:
        """Gives the serial and the text of each of a source's pairs under one relation."""
        # Every Storage is the start of a Graph, whose first member is the pool of edges, and that
        # begins with a Vector of chunks and a Vector of their values.
        pool = int(self.storage.address) + self.storage.type.sizeof
        pointers = self.storage["slot_sets"].type
        chunks, values = (Vector(value_at(pool + i * pointers.sizeof, pointers)) for i in (0, 1))
        relation = outgoing["owner"]
        edge = first = number_at(address_in(outgoing, slot), "I")
        for _ in range(MOST_ITEMS):
            chunk, at = divmod(edge, EDGES_PER_CHUNK)
            data = read(int(chunks[chunk]) + at * EDGE.size, EDGE.size)
            _, end, edge, *_, serial = EDGE.unpack(data)
            target = self.handle(end)
            text = f"({label(relation)}, {self.name(target)})"
            home = relation if int(relation["type"]["size"]) else self.column(target)
            cells = int(values[chunk])
            cell = number_at(cells + at * struct.calcsize("P"), "P") if cells else 0
            if cell and home is not None:
                text += f" = {value_text(home, cell)}"
            yield serial, text
            if edge == first:
                return
        yield ALL_64, f"({label(relation)}, ...)"

    def describe(self, handle: int) -> str:
        slot = self.occupant(handle >> 32)
        column = self.column(handle)
        title = spell(handle)
        if column is not None and enumerator(column["role"]) != "entity" and not column["retired"]:
            title += f" (the component {label(column)})"
            if slot is None:
                return title
        if not handle:
            return title
        if slot is None:
            return f"{title} is dead"
        if self.handle(slot) != handle:
            return f"{title} is dead (its index now holds {spell(self.handle(slot))})"
        components: list[str] = []
        pairs: list[tuple[int, str]] = []
        for held in self.columns(slot):
            role = enumerator(held["role"])
            if role == "outgoing":
                pairs += self.pairs(held, slot)
            elif role in ("type", "defined", "entity"):
                components.append(component_text(held, slot))
        return "\n  ".join([title, *sorted(components), *(text for _, text in sorted(pairs))])


def id_text(value: gdb.Value) -> str:
    first = spell(bits_of(value["first_"]))
    return f"({first}, {spell(bits_of(value['second_']))})" if value["pair_"] else first


def c_id_text(value: gdb.Value) -> str:
    first, target = spell(int(value["first"])), int(value["target"])
    return f"({first}, {spell(0 if target == NULL_TARGET else target)})" if target else first


def world_text(value: gdb.Value) -> str:
    if not int(value["storage_"]) or bool(value["storage_"]["vacant"]):
        return "weft::World (moved from)"
    entities = value["storage_"]["entities"]
    count = int(entities["alive"]) + int(entities["local_alive"])
    return f"weft::World with {count} {'entity' if count == 1 else 'entities'}"


SPELLERS: dict[str, Callable[[gdb.Value], str]] = {
    "weft::Entity": lambda value: spell(bits_of(value)),
    "weft::Id": id_text,
    "weft::World": world_text,
    "weft_entity": lambda value: spell(int(value)),
    "weft_id": c_id_text,
}


@dataclass
class Printer:
    value: gdb.Value
    speller: Callable[[gdb.Value], str]

    def to_string(self) -> str:
        try:
            return self.speller(self.value)
        except gdb.error as error:
            return f"<{error}>"


def weft(value: gdb.Value) -> Printer | None:
    """Finds a value's printer. `info pretty-printer` lists this function's name."""
    if value.type.code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
        if value.type.target().strip_typedefs().tag not in SPELLERS:
            return None
        value = value.referenced_value()
    alias, tag = value.type.unqualified().name, value.type.strip_typedefs().tag
    speller = SPELLERS.get(alias) or SPELLERS.get(tag)
    return Printer(value, speller) if speller else None


def handle_in(text: str) -> int:
    if found := re.fullmatch(r"(\d+)v(\d+)", text):
        if max(int(found[1]), int(found[2])) > NONE:
            raise gdb.GdbError(f"weft: {text} is no handle, as each part has 32 bits.")
        return int(found[1]) << 32 | int(found[2])
    value = gdb.parse_and_eval(text)
    if value.type.code == gdb.TYPE_CODE_REF:
        value = value.referenced_value()
    plain = value.type.strip_typedefs()
    if plain.tag == "weft::Entity":
        return bits_of(value)
    if plain.code != gdb.TYPE_CODE_INT:
        raise gdb.GdbError(f"weft: expected an entity, but got a {value.type}.")
    return int(value) & ALL_64


def stopped_inside_weft() -> bool:
    """A mistake is reported before anything changes, so the function that reports it is exempt."""
    name = gdb.newest_frame().name() or ""
    return name.startswith("weft::") and not name.startswith("weft::detail::fail")


class EntityCommand(gdb.Command):  # type: ignore
    """List an entity's components and pairs, with their values.
    Usage: weft entity WORLD ENTITY
    ENTITY is an expression, or a handle such as 812v3. Quote an expression that has spaces."""

    def invoke(self, argument: str, _from_tty: bool) -> None:
        words = gdb.string_to_argv(argument)
        if len(words) != 2:
            raise gdb.GdbError("Usage: weft entity WORLD ENTITY")
        try:
            world, handle = gdb.parse_and_eval(words[0]), handle_in(words[1])
        except gdb.error as error:
            raise gdb.GdbError(f"weft: {error}") from None
        try:
            gdb.write(World.of(world).describe(handle) + "\n")
            if stopped_inside_weft():
                gdb.write("Stopped inside Weft, so this may be half changed. `finish` steps out.\n")
        except gdb.error as error:
            raise gdb.GdbError(f"weft: cannot read the world: {error} {ADVICE}") from None


class Prefix(gdb.Command):  # type: ignore
    """Look inside a Weft world."""


ADVICE = (
    "Compile with -g, and with Clang also -fstandalone-debug. If you did, this script is from "
    "another release: source the share/weft/weft_gdb.py that was installed with the library."
)

gdb.pretty_printers[:] = [
    *(known for known in gdb.pretty_printers if getattr(known, "__name__", "") != "weft"),
    weft,
]
Prefix("weft", gdb.COMMAND_DATA, gdb.COMPLETE_COMMAND, True)
EntityCommand("weft entity", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)
