"""The storage contract's tools, and here what their requests have in common."""

import os
from collections.abc import Callable
from typing import Annotated, Any, Self

from pydantic import AfterValidator, ValidationError, model_validator

from ....config.errors import DropdeskError, ErrorType
from ....handlers.contract.stored_documents import problems_of
from ..context import Request


def _absolute(path: str) -> str:
    if not os.path.isabs(path) or b"\0" in os.fsencode(path):
        raise ValueError("must be an absolute path")
    return path


AbsolutePath = Annotated[str, AfterValidator(_absolute)]


class ToolRequest(Request):
    @model_validator(mode="wrap")
    @classmethod
    def _explained(cls, given: Any, validate: Callable[[Any], Self]) -> Self:
        try:
            return validate(given)
        except ValidationError as error:
            hint = "docs/reference/api.md says what each tool takes."
            raise DropdeskError(problems_of(error), hint, error_type=ErrorType.REQUEST) from None
