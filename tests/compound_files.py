import io

import xlwt


def compound_file(stream):
    """An OLE container whose only stream has this name."""
    book, saved = xlwt.Workbook(), io.BytesIO()
    book.add_sheet("a")
    book.save(saved)
    data = bytearray(saved.getvalue())
    entry, name = data.rindex("Workbook".encode("utf-16-le")), f"{stream}\0".encode("utf-16-le")
    data[entry : entry + 66] = name.ljust(64, b"\0") + len(name).to_bytes(2, "little")
    return bytes(data)
