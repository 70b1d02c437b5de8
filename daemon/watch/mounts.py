"""Disks that are mounted inside a root. While one is unplugged, its folder is empty or missing, and proves nothing."""

import os

import psutil

from ...state.files.roots import Root


def mounted_in(root: Root) -> set[str]:
    """The root itself has an empty name. Only the system's table shows a bind mount."""
    prefix = os.path.join(root.path, "")
    points = (os.path.join(each.mountpoint, "") for each in psutil.disk_partitions(all=True))
    return {point[len(prefix) : -1] for point in points if point.startswith(prefix)}


def disk_of(root: Root, path: str) -> str | None:
    """The folder of the innermost disk on which a file was last seen."""
    return max((folder for folder in root.mounts if path.startswith(f"{folder}/")), key=len, default=None)
