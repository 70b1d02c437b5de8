"""Compare every sentence that could become a quote with poppler's reading of its page.

Usage: quotes.py PDF...   It needs pdftotext (Debian: poppler-utils).
"""

import subprocess
import sys
import unicodedata
from functools import cache
from pathlib import Path

from dropdesk.config.settings import Settings
from dropdesk.handlers.core.errors import FileFault
from dropdesk.handlers.core.source import ReadOptions, Source
from dropdesk.handlers.research.quotes.sentences import extract


def signs(text):
    """Without white space, hyphens and accents, which each program places in its own way."""
    parts = unicodedata.normalize("NFKD", text.replace("ı", "i"))
    return "".join(sign for sign in parts if not (sign.isspace() or sign in "-‐\xad" or unicodedata.combining(sign)))


@cache
def readings(path, page):
    commands = (["pdftotext", *flags, "-f", str(page), "-l", str(page), path, "-"] for flags in ([], ["-raw"]))
    return [signs(subprocess.run(command, capture_output=True, encoding="utf-8").stdout) for command in commands]


def main(paths):
    settings = Settings.model_validate({"reading": {"ocr": False}})
    total = confirmed = 0
    for path in paths:
        try:
            sentences = extract(Source(Path(path), ReadOptions.of(settings))).sentences
        except FileFault as fault:
            print(f"{path} {fault.cause}")
            continue
        for sentence in sentences:
            found = any(signs(sentence.text) in text for text in readings(path, sentence.page))
            total, confirmed = total + 1, confirmed + found
            if not found:
                print(f"{Path(path).name}, page {sentence.page}: {sentence.text}")
    print(f"poppler finds {confirmed} of {total} sentences on their page, sign for sign")


if __name__ == "__main__":
    main(sys.argv[1:])
