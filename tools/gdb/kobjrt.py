# SPDX-License-Identifier: GPL-2.0-only
"""gdb commands that print kobjrt's objects, classes and caches. See docs/gdb.md.

They only read memory, and take every layout and constant from kobjrt.ko's debug information.
"""

import functools
import importlib
import re
from collections.abc import Callable, Iterator
from typing import Any

# It exists only inside gdb, and a type checker would take this folder for it.
gdb: Any = importlib.import_module("gdb")
Value = Any

MAX_BYTES_SHOWN = 32
MAX_CHARACTERS_SHOWN = 64
MARKER = "kobjrt_debugger_constants"
UNLOADED = ("gdb has no debug information for kobjrt.ko. Load it with lx-symbols, or with "
            "add-symbol-file and the addresses in /sys/module/kobjrt/sections.")


class Refusal(Exception):
    """Why an address is not what it was taken for."""


@functools.cache
def constants() -> dict[str, int]:
    fields = gdb.lookup_type("enum kobjrt_debugger_constant").fields()
    return {field.name.removeprefix("DEBUGGER_"): field.enumval for field in fields}


@functools.cache
def address_of(name: str) -> int:
    """Go by the ELF symbol: from DWARF, gdb 13 puts a module's variables into its .text."""
    file = gdb.lookup_static_symbol(MARKER).symtab.objfile.filename
    symbols = gdb.execute(f'maint print msymbols -objfile "{file}"', to_string=True)
    return int(re.findall(rf" (0x[0-9a-f]+) {name} section ", symbols)[0], 16)


def has(bits: int | Value, flag: str) -> bool:
    return bool(int(bits) & constants()[flag])


def word(value: int | Value) -> int:
    return int(gdb.Value(value).cast(gdb.lookup_type("unsigned long")))


def at(address: int | Value, struct: str) -> Value:
    return gdb.Value(word(address)).cast(gdb.lookup_type(f"struct {struct}").pointer())


def container(address: int | Value, struct: str, member: str) -> Value:
    """Ask a value for the offset: a type does not find the members of its anonymous unions."""
    return at(word(address) - word(at(0, struct)[member].address), struct)


def escape(text: str) -> str:
    return re.sub(r'[^!-~]|["\\]', lambda match: f"\\x{ord(match[0]):02x}", text)


def string(pointer: Value) -> str:
    return escape(pointer.string("latin-1"))


def chain(first: Value, link: str, end: int = 0) -> Iterator[Value]:
    """Follow a list, which in a dump may be damaged."""
    seen = {0, end}
    while word(first) not in seen:
        seen.add(word(first))
        yield first
        first = first[link]


def entries(head: Value, struct: str, member: str) -> Iterator[Value]:
    """Walk a list_head or an hlist_head."""
    is_hlist = head.type.strip_typedefs().tag == "hlist_head"
    for node in chain(head["first" if is_hlist else "next"], "next", word(head.address)):
        yield container(node, struct, member)


def selectors() -> Iterator[tuple[int, Value]]:
    """Walk the rhashtable of names. Bit 0 is a bucket's lock, and marks the end of a chain."""
    for table in chain(at(address_of("by_name"), "rhashtable")["tbl"], "future_tbl"):
        buckets = table["buckets"]
        for index in range(0 if table["nest"] else int(table["size"])):
            node = word(buckets[index]) & ~1
            while node and not node & 1:
                name = container(node, "kobjrt_name", "node")
                yield word(container(name, "kobjrt_selector_info", "name")["sel"]), name
                node = word(name["node"]["next"])


@functools.cache
def selector_names() -> dict[int, Value]:
    return dict(selectors())


def selector(sel: int | Value) -> str:
    name = selector_names().get(word(sel))
    return f"<selector {word(sel):#x}>" if name is None else str(name["label"].string())


def function(address: Value) -> str:
    # gdb would take the two underscores in a method's name for Ada.
    name = gdb.execute(f"with print demangle off -- info symbol {word(address):#x}", to_string=True)
    symbol, found, _ = str(name).partition(" in section")
    return symbol if found else f"{word(address):#x}"


def rw_of(cls: Value) -> Value:
    return at(word(cls["bits"]) - constants()["CLASS_BITS_LOADED"], "class_rw_t")


def pair_of(cls: Value) -> Value:
    return rw_of(cls)["pair"]


def name_of(cls: Value) -> str:
    return str(pair_of(cls)["name"]["label"].string())


def module_of(image: Value) -> str:
    return string(image["module"]["name"])


def is_meta(cls: Value) -> bool:
    return has(cls["cache"]["flags"], "KOBJRT_CLASS_META")


def is_shadow(cls: Value) -> bool:
    return has(cls["cache"]["flags"], "KOBJRT_CLASS_SHADOW")


def unshadowed(cls: Value) -> Value:
    return cls["superclass"] if is_shadow(cls) else cls


def side(cls: Value) -> str:
    return "+" if is_meta(cls) else "-"


def is_class(cls: Value) -> bool:
    """A class and its records point to each other, and are on their module's list."""
    try:
        link = pair_of(cls)["image_link"]
        return (has(word(cls["bits"]), "CLASS_BITS_LOADED") and word(rw_of(cls)["cls"]) == word(cls)
                and word(link["next"]["prev"]) == word(link.address))
    except gdb.MemoryError:
        return False


def isa_of(address: int) -> Value:
    """Return the class, metaclass or shadow of an object."""
    if not address:
        raise Refusal("it is nil")
    errno = word(-gdb.Value(address))
    if errno <= constants()["MAX_ERRNO"]:
        raise Refusal(f"it is ERR_PTR(-{errno})")
    if address % gdb.lookup_type("struct objc_object").alignof:
        raise Refusal("it is misaligned")
    try:
        isa = word(at(address, "objc_object")["isa"])
    except gdb.MemoryError:
        raise Refusal("its memory cannot be read") from None
    cls = at(isa & ~constants()["ISA_FLAGS"], "objc_class")
    if not is_class(cls):
        raise Refusal(f"its first word, {isa:#x}, leads to no loaded class")
    return cls


def members(cls: Value, kind: str) -> list[Value]:
    """Return them oldest first."""
    wanted = int(gdb.parse_and_eval(f"KOBJRT_MEMBER_{kind}"))
    return [member for member in entries(rw_of(cls)["members"], "kobjrt_member", "link")
            if int(member["id"]["kind"]) == wanted][::-1]


def ivars(cls: Value) -> Iterator[tuple[str, Value, str]]:
    """Give each one's name, record and type."""
    for member in members(cls, "IVAR"):
        ivar = at(member["value"], "objc_ivar")
        yield selector(member["id"]["key"]), ivar, string(ivar["type"][0].address)


def methods(cls: Value) -> Iterator[tuple[Value, str]]:
    """Give each with where it came from, in the order of a search."""
    lists = rw_of(cls)["methods"]
    for i in range(int(lists["count"]) if lists else 0):
        one = lists["lists"][i]
        origin = f" category={string(one['category'])}" if one["category"] else ""
        for j in range(int(one["count"])):
            yield one["methods"][j], origin
    for added in chain(rw_of(cls)["last_added_method"], "previous"):
        yield added["method"], " added"


def summary(address: int) -> str:
    if not address:
        return "nil"
    try:
        cls = isa_of(address)
    except Refusal:
        return f"{address:#x} (not an object)"
    if is_meta(cls):
        return f"class {name_of(at(address, 'objc_class'))}"
    return f"<{name_of(cls)} {address:#x}>"


def c_string(address: int) -> str:
    pointer = gdb.Value(address).cast(gdb.lookup_type("char").pointer())
    return str(pointer.format_string(symbols=False, max_elements=MAX_CHARACTERS_SHOWN))


def decode(address: int, size: int, encoding: str) -> str:
    data = bytes(gdb.selected_inferior().read_memory(address, min(size, MAX_BYTES_SHOWN)))
    code = encoding.lstrip("rnNoORVA")[:1]
    number = int.from_bytes(data, "little", signed=code.islower())
    if not code or code not in "cislqCISLQB@#:*^":
        return "{" + data.hex(" ") + (" ...}" if size > len(data) else "}")
    formats: dict[str, Callable[[int], str]] = {
        "B": lambda flag: str(bool(flag)).lower(),
        ":": lambda sel: f"@selector({selector(sel)})" if sel else "NULL",
        "@": summary, "#": summary, "*": c_string, "^": hex,
    }
    return formats.get(code, str)(number)


def lineage(cls: Value) -> str:
    return " : ".join(map(name_of, chain(cls, "superclass")))


def show_hooks(cls: Value) -> None:
    hooks = rw_of(cls)["hooks"]
    for hook in entries(hooks["hooks"], "kobjrt_hook", "set_link") if hooks else ():
        sel = hook["spec"]["sel"]
        print(f"  hook {side(cls)}{selector(sel) if sel else '*'} "
              f"{function(hook['spec']['handler'])} [{module_of(hook['image'])}]")


def references(obj: Value) -> str:
    count = int(obj["refs"]["refs"]["counter"])
    if count < 0:
        return "saturated"
    if count >= constants()["REFS_DEAD_MIN"]:
        return "none; it is dead"
    return "none; it is dying" if not 0 < count < constants()["REFS_DYING_MIN"] else str(count)


def show_object(argument: str) -> None:
    """Print an object: its classes, reference count, flags, hooks and ivars.
Usage: kobjrt object EXPRESSION"""
    address = evaluate(argument)
    isa = isa_of(address)
    print(summary(address))
    if is_meta(isa):
        return
    cls, obj = unshadowed(isa), at(address, "kobjrt_object")
    counted = has(cls["cache"]["flags"], "KOBJRT_CLASS_COUNTED")
    flags = {
        "side-tables": has(obj["base"]["isa"], "ISA_HAS_ASSOCIATIONS"),
        "weakly-referenced": has(obj["base"]["isa"], "ISA_WEAKLY_REFERENCED"),
        "caller-memory": has(obj["base"]["isa"], "ISA_CALLER_MEMORY"),
        "embedded": counted and has(obj["size"], "OBJECT_IS_EMBEDDED"),
        "hooked": is_shadow(isa),
        "husk": name_of(cls) == "kobjrt_husk",
    }
    print(f"  class {lineage(cls)}")
    print(f"  references {references(obj) if counted else 'not counted'}")
    print("  flags", " ".join(name for name, is_set in flags.items() if is_set) or "none")
    if is_shadow(isa):
        show_hooks(isa)
    for owner in list(chain(cls, "superclass"))[::-1]:
        for name, ivar, encoding in ivars(owner):
            value = decode(address + int(ivar["offset"]), int(ivar["size"]), encoding)
            print(f"  {name_of(owner)}.{name} = {value}")


def show_methods(cls: Value) -> None:
    for method, origin in methods(cls):
        gate = method["gate"]
        imp = gate["code"]["imp"] if gate else method["imp"]
        if gate:
            origin += f" gated=[{module_of(gate['code']['image'])}]"
        if imp:
            print(f"  method {side(cls)}{selector(method['sel'])} "
                  f"{string(method['signature']['types'])} {function(imp)}{origin}")


def show_class(argument: str) -> None:
    """Print a class: its ivars, properties, protocols, categories, methods and hooks.
Usage: kobjrt class NAME|EXPRESSION
The expression gives a class, or an instance of one."""
    pair = pair_of(find_class(argument))
    cls, meta = pair["rw"]["cls"], pair["meta_rw"]["cls"]
    print(f"{lineage(cls)} [{module_of(pair['image'])}] "
          f"size={int(pair['rw']['ro']['instance_size'])}")
    for name, ivar, encoding in ivars(cls):
        print(f"  ivar {name} offset={int(ivar['offset'])} size={int(ivar['size'])} {encoding}")
    for member in members(cls, "ADOPTED"):
        print(f"  protocol {selector(at(member['value'], 'objc_protocol')['name'])}")
    for member in members(cls, "CATEGORY"):
        print(f"  category {string(at(member['value'], 'category_t')['name'])}")
    for half in (cls, meta):
        for member in members(half, "PROPERTY"):
            print(f"  property {side(half)}{selector(member['id']['key'])} "
                  f"{string(at(member['value'], 'objc_property')['attributes'])}")
        show_methods(half)
        show_hooks(half)


def target(imp: Value) -> str:
    stubs = {word(constants()[f"KOBJRT_STUB_{name}"]): text for name, text in (
        ("MISS", "(invalidated)"), ("UNHANDLED", "(no method)"), ("GATED", "(gated)"))}
    return stubs.get(word(imp)) or function(imp)


def chain_or_target(imp: Value) -> str:
    """Only x86 has functions at odd addresses, and there the heap is below the stubs."""
    miss = constants()["KOBJRT_STUB_MISS"]
    if not has(word(imp), "KOBJRT_CHAIN_TAG") or miss < 0 and word(imp) > word(miss):
        return target(imp)
    link = at(word(imp) - constants()["KOBJRT_CHAIN_TAG"], "kobjrt_link")
    return "(chain of hooks)" if word(link["hook"]) else "(gated)"


def show_buckets(cls: Value) -> None:
    cache, writer = cls["cache"], rw_of(cls)["cache"]
    stride = cache["buckets"].type.target().sizeof
    capacity = int(cache["mask"]) // stride + 1
    print(f"{side(cls)}{name_of(cls)} capacity={capacity} occupied={int(writer['occupied'])} "
          f"fills={int(writer['fills'])} misses={int(writer['misses']['counter'])}"
          + (" hooked" if is_shadow(cls) else ""))
    for index in range(capacity):
        bucket = cache["buckets"][index]
        key = word(bucket["sel"])
        if key == word(at(address_of("_objc_empty_cache"), "bucket_t")["sel"]):
            continue
        if int(bucket["sel"].cast(gdb.lookup_type("long"))) < 0:
            what = f"{selector(key ^ word(-stride))} (method record)"
        elif has(key, "KOBJRT_HOOKED_KEY"):
            sel = key ^ constants()["KOBJRT_HOOKED_KEY"]
            what = f"{selector(sel)} (behind hooks) {target(bucket['imp'])}"
        else:
            what = f"{selector(key)} {chain_or_target(bucket['imp'])}"
        print(f"  {index:4} probes={(index - key // stride) % capacity + 1} {what}")


def show_cache(argument: str) -> None:
    """Print the method caches of a class, or the one that an instance uses.
Usage: kobjrt cache NAME|EXPRESSION"""
    cls = find_class(argument)
    show_buckets(cls)
    if not is_shadow(cls) and not is_meta(cls):
        show_buckets(pair_of(cls)["meta_rw"]["cls"])


def evaluate(expression: str) -> int:
    value = gdb.parse_and_eval(expression)
    is_struct = value.type.strip_typedefs().code == gdb.TYPE_CODE_STRUCT
    return word(value.address if is_struct else value)


def find_class(argument: str) -> Value:
    images = at(address_of("kobjrt_images"), "list_head").dereference()
    for image in entries(images, "kobjrt_image", "link"):
        for pair in entries(image["classes"], "kobjrt_class_pair", "image_link"):
            if (pair["name"]["label"].string() == argument
                    and str(pair["state"]) != "KOBJRT_CLASS_DISPOSED"):
                return pair["rw"]["cls"]
    try:
        address = evaluate(argument)
    except gdb.error as error:
        raise gdb.GdbError(f"There is no class {argument}. As an expression: {error}") from None
    isa = isa_of(address)
    return at(address, "objc_class") if is_meta(isa) else isa


def register(name: str, show: Callable[[str], None]) -> None:
    class Command(gdb.Command):  # type: ignore[misc]
        __doc__ = show.__doc__

        def invoke(self, argument: str, from_tty: bool) -> None:
            argument = argument.strip()
            if not argument:
                raise gdb.GdbError(self.__doc__)
            if gdb.lookup_static_symbol(MARKER) is None:
                raise gdb.GdbError(UNLOADED)
            # The guest may have run, or another module file been loaded.
            selector_names.cache_clear()
            address_of.cache_clear()
            constants.cache_clear()
            try:
                show(argument)
            except Refusal as why:
                raise gdb.GdbError(f"{argument} is not an object: {why}.") from None
            except gdb.error as error:
                raise gdb.GdbError(str(error)) from None

    Command(f"kobjrt {name}", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)


class Prefix(gdb.Command):  # type: ignore[misc]
    """Print kobjrt's objects, classes and method caches."""


Prefix("kobjrt", gdb.COMMAND_DATA, gdb.COMPLETE_NONE, True)
register("object", show_object)
register("class", show_class)
register("cache", show_cache)
