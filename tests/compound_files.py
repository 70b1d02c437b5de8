import struct

END, FREE = 0xFFFFFFFE, 0xFFFFFFFF


def compound_file(stream):
    """An OLE container whose only stream has this name."""
    return container({stream: bytes(600)})


def container(tree):
    """An OLE container of up to 64 KB. A dict is a storage, and bytes are a stream of less than 4 KB."""
    entries, small, small_table = [], bytearray(), []

    def add(name, content, has_next):
        entries.append(entry := {"name": name, "next": FREE, "child": FREE, "start": END, "size": 0, "type": 1})
        if isinstance(content, dict):
            entry["child"] = len(entries) if content else FREE
            for number, inner in enumerate(content.items(), 1):
                add(*inner, number < len(content))
        else:
            entry |= {"type": 2, "size": len(content), "start": _chain(small, small_table, content, 64)}
        entry["next"] = len(entries) if has_next else FREE

    add("Root Entry", tree, False)
    sectors, table = bytearray(), [0xFFFFFFFD]  # The table itself is the first sector.
    entries[0] |= {"type": 5, "size": len(small), "start": _chain(sectors, table, small, 512)}
    small_start = _chain(sectors, table, _numbers(small_table), 512)
    directory = _chain(sectors, table, b"".join(map(_entry, entries)), 512)
    counts = (0, 1, directory, 0, 4096, small_start, -(-len(small_table) // 128), END, 0, 0)
    head = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H6x10I", 62, 3, 0xFFFE, 9, 6, *counts)
    return head.ljust(512, b"\xff") + _numbers(table) + sectors


def _chain(sectors, table, data, size):
    if not data:
        return END
    start, count = len(table), -(-len(data) // size)
    table += [*range(start + 1, start + count), END]
    sectors += data.ljust(count * size, b"\0")
    return start


def _numbers(table):
    return struct.pack(f"<{len(table)}I", *table) + b"\xff" * (-len(table) % 128 * 4)


def _entry(entry):
    name = f"{entry['name']}\0".encode("utf-16-le")
    links = (FREE, entry["next"], entry["child"])
    return struct.pack("<64sH2B3I36xIQ", name, len(name), entry["type"], 1, *links, entry["start"], entry["size"])
