"""Where a file goes that `dispatch_files` forwarded to a handler."""

from ...state.files.file_table import Place
from ...state.files.roots import Root
from .routes import DEFAULT_PROJECT, HANDLERS, route


def forwarded_place(root: Root, path: str, handler: str) -> Place:
    """The handler joins the one that the routes name, or takes the file if they name none.

    Where the two cannot share a file, as in the inbox folders that have a purpose, the routes win.
    """
    usual = route(root, path)
    if isinstance(usual, str):
        return Place(root.id, path, handler, root.project or DEFAULT_PROJECT)
    both = f"{usual.handler}+{handler.removeprefix('library+')}"
    return usual._replace(handler=both) if both in HANDLERS else usual
