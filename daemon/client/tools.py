"""The storage contract's tools as plain functions, on the desk that commands would use.

That is `$DROPDESK_DESK`, else the nearest one upward, else `~/Dropdesk`. For another, use the methods of `Desk`.
"""

import inspect
from collections.abc import Callable
from functools import cache, wraps
from typing import Concatenate, ParamSpec

from ...config.paths import find_desk
from .desk import Desk, Json

P = ParamSpec("P")
_desk_at = cache(Desk)  # so that the model is loaded once


def _as_function(method: Callable[Concatenate[Desk, P], Json]) -> Callable[P, Json]:
    @wraps(method)
    def tool(*arguments: P.args, **options: P.kwargs) -> Json:
        return method(_desk_at(find_desk()), *arguments, **options)

    # Agent frameworks read a tool's signature, and pickle finds it by its module and name.
    signature = inspect.signature(method)
    tool.__dict__["__signature__"] = signature.replace(parameters=list(signature.parameters.values())[1:])
    tool.__module__, tool.__qualname__ = __name__, method.__name__
    return tool


dispatch_files = _as_function(Desk.dispatch_files)
load_dispatcher_db = _as_function(Desk.load_dispatcher_db)
save_dispatcher_db = _as_function(Desk.save_dispatcher_db)
route_to_agent = _as_function(Desk.route_to_agent)
vectordb = _as_function(Desk.vectordb)
memorydb = _as_function(Desk.memorydb)
write_document = _as_function(Desk.write_document)
