"""Do time and memory grow in step with the input? Reads each large file, and a tenth of it, in a fresh process.

Usage: python benchmarks/reading_scaling.py [CASE...]
"""

import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from dropdesk.config.settings import Settings
from dropdesk.handlers.core.source import ReadOptions
from dropdesk.handlers.formats.readers import read_whole

SENTENCE = "The pump in the north well was serviced and runs quietly again. "
LINK = '<Relationship Id="{0}" Type="x/{0}" Target="{0}.xml"/>'


def write_sheet(path, rows):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("xl/workbook.xml", '<w xmlns:r="x/relationships"><sheets><sheet r:id="sheet"/></sheets></w>')
        book.writestr("xl/_rels/workbook.xml.rels", f"<r>{LINK.format('sheet')}{LINK.format('styles')}</r>")
        book.writestr("xl/styles.xml", '<s><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="4"/></cellXfs></s>')
        with book.open("xl/sheet.xml", "w") as sheet:
            sheet.write(b"<worksheet><sheetData>")
            for n in range(1, rows + 1):
                sheet.write(
                    f'<row r="{n}"><c r="A{n}"><v>{n}</v></c><c r="B{n}" s="1"><v>{40000 + n % 5000}</v></c>'
                    f'<c r="C{n}" t="inlineStr"><is><t>Customer {n}</t></is></c>'
                    f'<c r="D{n}" s="2"><v>{n * 1.37}</v></c><c r="E{n}"><v>{n % 97}</v></c></row>'.encode()
                )
            sheet.write(b"</sheetData></worksheet>")


def write_csv(path, rows):
    with path.open("w") as file:
        file.writelines(f"{n};2024-03-15;Customer {n};{n * 1.37:.2f};{n % 97}\n" for n in range(rows))


def write_repeated(text):
    def write(path, size):
        with path.open("w") as file:
            file.writelines(text for _ in range(size // len(text)))

    return write


CASES = {
    "sheet": ("a.xlsx", write_sheet, 500_000, "rows"),
    "csv": ("a.csv", write_csv, 500_000, "rows"),
    "one-line": ("a.txt", write_repeated(SENTENCE), 50_000_000, "bytes"),
    "markdown": ("a.md", write_repeated(f"## Well\n\n{SENTENCE * 4}\n\n- one\n- two\n\n"), 10_000_000, "bytes"),
    "html": ("a.html", write_repeated(f"<h2>Well</h2><p>{SENTENCE * 4}<a href=a>More</a></p>"), 10_000_000, "bytes"),
}


def peak_mb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure(small, large):
    """Prints processor seconds and added peak memory for `large`. Reading `small` first does the imports."""
    options = ReadOptions.of(Settings())
    read_whole(Path(small), options)
    memory, start = peak_mb(), time.process_time()
    read_whole(Path(large), options)
    print(time.process_time() - start, peak_mb() - memory)


def main(names):
    for name in names or CASES:
        file_name, write, size, unit = CASES[name]
        results = []
        with tempfile.TemporaryDirectory() as folder:
            small, large = Path(folder, f"small-{file_name}"), Path(folder, file_name)
            write(small, size // 10_000)
            for amount in (size // 10, size):
                write(large, amount)
                printed = subprocess.check_output([sys.executable, __file__, "--measure", small, large], text=True)
                results.append([float(figure) for figure in printed.split()])
        (tenth_seconds, tenth_mb), (seconds, mb) = results
        print(
            f"{name:9} {size:>11,} {unit:5} {seconds:6.2f} s, {seconds / tenth_seconds:4.1f} times a tenth's;"
            f" {mb:4.0f} MB, {mb / max(tenth_mb, 1):4.1f} times a tenth's",
            flush=True,
        )


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure(*sys.argv[2:])
    else:
        main(sys.argv[1:])
