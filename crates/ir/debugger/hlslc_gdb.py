"""Shows hlslc's IR in gdb. Load it with `source crates/ir/debugger/hlslc_gdb.py`.

`print value` gives a handle such as `%12`, and `ir MODULE, VALUE` gives all that the module knows about it.
Only memory is read, so both work on core dumps.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator

import gdb

TAG_SHIFT = 30
SHADOW, INST, ITEM, LITERAL = range(4)
NONE = 0xFFFF_FFFF
FLAGS = "PRECISE NON_UNIFORM RELAXED VOLATILE UNROLL DONT_UNROLL FLATTEN DONT_FLATTEN KEEP READ_ONLY".split()
FLOAT_FORMATS = {16: "<e", 32: "<f", 64: "<d"}


def read(address: gdb.Value | int, length: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(int(address), length))


def word(wrapper: gdb.Value) -> int:
    """The integer inside any nest of newtypes."""
    return int.from_bytes(read(wrapper.address, wrapper.type.sizeof), "little")


def variant(enum: gdb.Value) -> tuple[str, gdb.Value]:
    """The name and the fields of a Rust enum's active variant."""
    name = next(str(field.name) for field in enum.type.fields() if not field.artificial)
    return name, enum[name]


def enumerant(value: gdb.Value) -> str:
    return str(value).rpartition("::")[2]


def element(vector: gdb.Value, index: int) -> gdb.Value:
    start = gdb.Value(word(vector["buf"]["inner"]["ptr"]))
    return start.cast(vector.type.template_argument(0).pointer())[index]


def small_vector(vector: gdb.Value) -> list[gdb.Value]:
    """The elements of a `SmallVec`. The lowest bit of its length says that they are on the heap."""
    length, is_spilled = divmod(word(vector["length"]), 2)
    start = vector["raw"].address
    if is_spilled:
        start = gdb.Value(struct.unpack("<QQ", read(start, 16))[0])
    return [start.cast(vector.type.template_argument(0).pointer())[index] for index in range(length)]


def entries(hash_map: gdb.Value) -> Iterator[gdb.Value]:
    """The pairs in a `HashMap`. They lie below its control bytes, in reverse order."""
    table = hash_map["base"]["table"]
    control = word(table["table"]["ctrl"])
    pairs = gdb.Value(control).cast(table.type.template_argument(0).pointer())
    for index, byte in enumerate(read(control, int(table["table"]["bucket_mask"]) + 1)):
        if byte < 0x80:
            yield pairs[-index - 1]


def text(smol_str: gdb.Value) -> str:
    kind, fields = variant(smol_str["__0"])
    if kind == "Inline":
        return read(fields["buf"].address, int(fields["len"])).decode()
    start, length = struct.unpack("<QQ", read(fields["__0"].address, 16))
    reference_counts = 16 if kind == "Heap" else 0
    return read(start + reference_counts, length).decode()


def split(value: int) -> tuple[int, int]:
    return divmod(value, 1 << TAG_SHIFT)


def handle(value: int) -> str:
    tag, payload = split(value)
    return f"{['~', '%', '@', ''][tag]}{payload}"


class Module:
    """A view of an `hlslc_ir::Module`, in which values are their 32 bits."""

    def __init__(self, module: gdb.Value) -> None:
        while module.type.code == gdb.TYPE_CODE_PTR:
            module = module.dereference()
        self.module, self.code = module, module["code"]

    def data(self, value: int) -> gdb.Value:
        tag, index = split(value)
        return element((self.code["insts"] if tag == INST else self.module["items"])["data"], index)

    def opcode(self, value: int) -> str:
        name, fields = variant(self.data(value)["op"])
        prefix = {"Spv": "", "Glsl": "glsl."}.get(name)
        return name if prefix is None else prefix + enumerant(fields["__0"])

    def type_name(self, ty: gdb.Value) -> str:
        kind, fields = variant(element(self.module["types"]["entries"], word(ty))["kind"])
        if kind in ("Int", "Float"):
            return ("f" if kind == "Float" else "i" if fields["signed"] else "u") + str(int(fields["width"]))
        if kind in ("Vector", "Matrix"):
            return f"{self.type_name(fields['element' if kind == 'Vector' else 'column'])}x{fields['count']}"
        if kind == "Array":
            return f"array<{self.type_name(fields['element'])}, {fields['length']}>"
        if kind == "Pointer":
            return f"ptr<{enumerant(fields['class'])}, {self.type_name(fields['pointee'])}>"
        if kind == "Struct":
            return "struct " + text(fields["__0"]["ptr"]["pointer"].dereference()["data"]["name"])
        return kind.lower()

    def operands(self, value: int) -> list[int]:
        pool = self.code["pool"] if split(value)[0] == INST else self.module["item_operands"]
        span = self.data(value)["operands"]
        return [word(element(pool, int(span["start"]) + index)) for index in range(int(span["len"]))]

    def note(self, value: int, table: str) -> gdb.Value | None:
        notes = self.code["notes"] if split(value)[0] == INST else self.module["item_notes"]
        return next((pair["__1"] for pair in entries(notes[table]) if word(pair["__0"]) == value), None)

    def users(self, inst: int) -> Iterator[int]:
        slot = int(self.data(inst)["first_use"])
        while slot != NONE:
            use = element(self.code["uses"], slot)
            yield word(use["user"])
            slot = int(use["next"])

    def brief(self, value: int) -> str:
        """A constant in full, or else a handle with its name or its opcode."""
        if split(value)[0] not in (INST, ITEM):
            return handle(value)
        data, opcode = self.data(value), self.opcode(value)
        ty = self.type_name(data["ty"])
        if opcode == "Constant" and ty.startswith("f"):
            width = int(ty[1:])
            return f"{ty}({struct.unpack(FLOAT_FORMATS[width], read(data['bits'].address, width // 8))[0]})"
        if opcode == "Constant":
            return f"{ty}({data['bits']})"
        if opcode == "ConstantComposite":
            return f"{ty}({' '.join(map(self.brief, self.operands(value)))})"
        name = self.note(value, "names")
        return f"{handle(value)} {opcode}" if name is None else f'{handle(value)} "{text(name)}"'

    def decorations(self, value: int) -> Iterator[str]:
        flags = word(self.data(value)["flags"])
        yield from (name for bit, name in enumerate(FLAGS) if flags >> bit & 1)
        others = self.note(value, "decorations")
        for decoration in [] if others is None else small_vector(others):
            operands = " ".join(self.brief(word(operand)) for operand in small_vector(decoration["operands"]))
            yield f"{enumerant(decoration['kind'])}({operands})"

    def parent(self, inst: int) -> str:
        region = int(self.data(inst)["parent"])
        if region == NONE:
            return "none"
        owner = word(element(self.code["regions"]["data"], region)["owner"])
        return f"region {region} of {self.brief(owner) if owner else 'a function'}"

    def describe(self, value: int) -> dict[str, str]:
        if split(value)[0] not in (INST, ITEM):
            return {"id": handle(value)}
        facts = {
            "id": self.brief(value),
            "opcode": self.opcode(value),
            "type": self.type_name(self.data(value)["ty"]),
            "operands": ", ".join(map(self.brief, self.operands(value))),
            "decorations": ", ".join(self.decorations(value)),
        }
        if split(value)[0] == INST:
            facts |= {"parent": self.parent(value), "users": ", ".join(map(self.brief, self.users(value)))}
        return facts


class ValuePrinter:
    def __init__(self, value: gdb.Value) -> None:
        self.value = value

    def to_string(self) -> str:
        return handle(word(self.value))


def find_printer(value: gdb.Value) -> ValuePrinter | None:
    is_value = value.type.name == "hlslc_ir::value::Value" and value.address is not None
    return ValuePrinter(value) if is_value else None


class IrCommand(gdb.Command):
    """ir MODULE, VALUE: show a value of the IR. VALUE is an expression, or a handle such as %12 or @3."""

    def __init__(self) -> None:
        super().__init__("ir", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)

    def invoke(self, argument: str, _from_tty: bool) -> None:
        module, comma, operand = (part.strip() for part in argument.partition(","))
        if not comma or not operand:
            raise gdb.GdbError("usage: ir MODULE, VALUE")
        tag = {"%": INST, "@": ITEM}.get(operand[0])
        value = word(gdb.parse_and_eval(operand)) if tag is None else tag << TAG_SHIFT | int(operand[1:])
        for name, fact in Module(gdb.parse_and_eval(module)).describe(value).items():
            gdb.write(f"{name + ':':13}{fact}".rstrip() + "\n")


gdb.pretty_printers.append(find_printer)
IrCommand()
