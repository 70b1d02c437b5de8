"""The one place that imports onnxruntime and usearch, since their order matters."""

import os
import sys
from types import ModuleType

# onnxruntime's official builds send telemetry unless this is set before the import. Children inherit all three.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")


def onnxruntime_is_safe() -> bool:
    """Importing onnxruntime after usearch ends the process with a segmentation fault; the other order works.

    We keep to the right one, but a program that imports dropdesk may have loaded usearch already.
    """
    return "onnxruntime" in sys.modules or "usearch" not in sys.modules


def import_onnxruntime() -> ModuleType:
    import onnxruntime

    return onnxruntime


def import_usearch() -> ModuleType:
    if onnxruntime_is_safe():
        import_onnxruntime()
    import usearch.index

    return usearch.index


def import_numkong() -> ModuleType:
    """usearch's distance functions, which it loads itself."""
    import_usearch()
    import numkong

    return numkong
