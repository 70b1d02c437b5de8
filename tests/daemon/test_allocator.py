import os
import platform
import subprocess
import sys

import pytest

THREADS = """
import ctypes, sys, threading
from dropdesk.daemon.runtime import allocator

allocator.share_arenas(int(sys.argv[1]))
together = threading.Barrier(6)
threads = [threading.Thread(target=lambda: (bytes(10_000), together.wait())) for _ in range(6)]
[thread.start() for thread in threads], [thread.join() for thread in threads]
allocator.trim()
ctypes.CDLL(None).malloc_stats()
"""
SPARE = """
import threading, psutil
from dropdesk.daemon.runtime import allocator

def work():
    blocks = [b"x" * 2_000_000 for _ in range(10)]
    del blocks
    worked.wait(), threading.Event().wait()

allocator.share_arenas(2)
worked = threading.Barrier(3)
[threading.Thread(target=work, daemon=True).start() for _ in range(2)], worked.wait()
allocator.trim()
before = psutil.Process().memory_info().rss
allocator.shrink_arenas(2)
print(before - psutil.Process().memory_info().rss)
"""
pytestmark = pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc has arenas")


def test_the_free_ends_of_all_arenas_are_given_back():
    freed = subprocess.run([sys.executable, "-c", SPARE], env={}, capture_output=True, text=True, check=True).stdout
    assert int(freed) > 30_000_000


@pytest.mark.parametrize(("cores", "chosen", "arenas"), [(1, None, 2), (3, None, 4), (2, "1", 1)])
def test_threads_share_arenas_unless_the_user_chose_otherwise(cores, chosen, arenas):
    environment = {name: value for name, value in os.environ.items() if name != "MALLOC_ARENA_MAX"}
    environment |= {"MALLOC_ARENA_MAX": chosen} if chosen else {}
    command = [sys.executable, "-c", THREADS, str(cores)]
    report = subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stderr
    assert report.count("Arena ") == arenas
