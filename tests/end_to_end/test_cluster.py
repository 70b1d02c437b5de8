"""Reading and embedding on a Dask cluster of the test's own, on the loopback interface."""

import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from desks import DeskDriver, until
from pdf_maker import make_pdf

pytest.importorskip("distributed")
STORED = (
    "SELECT source_path, title, source_date, locator_value, content, embedding FROM documents "
    "JOIN chunks ON document_id = documents.id JOIN vectors USING (text_hash) ORDER BY 1, chunk_index"
)


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        self.file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0")
        self.address = until(self._address)

    def _address(self):
        text = self.file.read_text() if self.file.exists() else ""
        return text.endswith("}") and json.loads(text)["address"]

    def add_worker(self):
        return self._start("worker", "--nthreads", "1", "--no-nanny", "--dashboard-address", "127.0.0.1:0")

    def _start(self, role, *flags):
        # An empty cache, so that a worker has only the model that it is sent.
        own = {"DROPDESK_CACHE": str(self.folder / "cache"), "HF_HUB_OFFLINE": "1", "SABOTAGE": "reader"}
        own["PYTHONPATH"] = str(Path(__file__).parent.parent / "sabotage")
        command = [
            sys.executable,
            "-m",
            f"distributed.cli.dask_{role}",
            "--host",
            "127.0.0.1",
            "--no-dashboard",
            *flags,
        ]
        self.processes.append(
            subprocess.Popen(
                [*command, "--scheduler-file", self.file],
                env=os.environ | own,
                cwd=self.folder,
                stderr=subprocess.DEVNULL,
            )
        )
        return self.processes[-1]


@pytest.fixture
def cluster(tmp_path):
    started = Cluster(tmp_path)
    yield started
    for process in started.processes:
        process.kill()
        process.wait()


def fill(desk, hold):
    for number in range(12):
        parts = (f"## Part {part}\n\nWalrus {number} sleeps on floe {part}.\n\n" for part in range(5))
        os.utime(desk.put(f"inbox/{number}.md", "".join(parts)), (10**9, 10**9))
    desk.put("inbox/paper.pdf", make_pdf(["The narwhal is on page one.", "The orca is on page two."]))
    desk.put("inbox/broken.pdf", b"%PDF-1.4 and no more")
    desk.put("inbox/slow.txt", f"WAIT {hold}")


def test_with_a_worker_killed_on_the_way_the_index_equals_a_local_one(desk, cluster, tmp_path):
    hold = tmp_path / "hold"
    local = DeskDriver(tmp_path / "local")
    fill(local, hold)
    local.run_once()
    local.close()
    hold.touch()
    first = cluster.add_worker()
    desk.configure(f'[workers]\ndask = "{cluster.address}"\n')
    with desk.daemon():
        until(lambda: any(event["workers"] for event in desk.events("cluster_changed")))
        fill(desk, hold)
        until(hold.with_suffix(".reached").exists)  # only the cluster's readers wait
        cluster.add_worker()
        until(lambda: desk.events("cluster_changed")[-1]["workers"] == 2)
        first.send_signal(signal.SIGKILL)
        hold.unlink()
        desk.wait_until_idle(15)
        assert desk.sql(STORED) == local.sql(STORED) and len(desk.sql(STORED)) > 14
        assert desk.files()["broken.pdf"]["error"] == local.files()["broken.pdf"]["error"] is not None
        assert list(tmp_path.glob("cache/sent-models/*/compiled/model.onnx"))

        cluster.scheduler.kill()
        desk.put("inbox/late.md", "The seal is read at home.")
        desk.wait_for("late.md")
        assert "cannot be reached" in until(lambda: desk.call("status")["warnings"])[0]


def test_a_cluster_that_is_not_there_is_named_and_the_work_is_done_here(desk):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        desk.configure(f'[workers]\ndask = "tcp://127.0.0.1:{unheard.getsockname()[1]}"\n')
        desk.put("inbox/a.md", "The walrus stays at home.")
        assert desk.run_once()["counts"]["processed"] == 1
    assert "cannot be reached" in desk.events("cluster_unavailable")[0]["message"]


def test_a_device_that_is_not_there_is_one_clear_error(desk):
    desk.configure('[model]\ndevice = "cuda:99"\n')
    done = desk.cli("run", "--service")
    assert done.returncode == 78 and "cannot run on `cuda:99`" in done.stderr and "model.device" in done.stderr
