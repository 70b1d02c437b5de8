"""The page's own files. They are looked up in a list, so no request names a path."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".ttf": "font/ttf",
}
_FONTS = ("Regular", "It", "Semibold")


async def asset(request: Request) -> Response:
    if not (path := _files().get(request.path_params.get("name", "index.html"))):
        raise HTTPException(404)
    headers = {"Cache-Control": "private, max-age=604800"} if path.suffix == ".ttf" else None
    return Response(path.read_bytes(), headers=headers, media_type=_TYPES[path.suffix])


@cache
def _files() -> dict[str, Path]:
    page = Path(__file__).with_name("page")
    found = {path.relative_to(page).as_posix(): path for path in page.rglob("*") if path.suffix in _TYPES}
    if (fonts := find_spec("font_source_sans_pro")) and fonts.origin:  # the letters' typeface
        folder = Path(fonts.origin).with_name("files")
        found |= {f"fonts/{name}.ttf": folder / f"SourceSansPro-{name}.ttf" for name in _FONTS}
    return found
