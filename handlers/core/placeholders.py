"""Online-only files: a cloud drive lists them, and downloads one as soon as it is opened."""

import os

_DATALESS = 0x40000000  # macOS marks an online-only file so
_INLINE_BYTES = 4096  # some file systems keep a smaller file in its inode, with no blocks


def is_placeholder(status: os.stat_result) -> bool:
    return bool(getattr(status, "st_flags", 0) & _DATALESS) or (status.st_size > _INLINE_BYTES and not status.st_blocks)
