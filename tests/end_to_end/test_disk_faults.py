"""Kills, power cuts and a full disk, at the steps of real work. With --every-step, at all of them."""

import multiprocessing
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest
from disk_faults import trials
from disk_faults.scenarios import SCENARIOS
from disk_faults.warm import warm_up

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it needs LD_PRELOAD and /proc")
TESTS = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def warm(tmp_path_factory):
    """Calls a function in a warm process that has the shim loaded."""
    shim = tmp_path_factory.mktemp("shim") / "shim.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", shim, TESTS / "disk_faults/shim.c", "-ldl"], check=True)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("LD_PRELOAD", str(shim))
            patch.setenv("OPENBLAS_NUM_THREADS", "1")
            pool.submit(warm_up).result()
        yield lambda function, *arguments, **options: pool.submit(function, *arguments, **options).result()


@pytest.fixture
def sample(request):
    return lambda size: None if request.config.getoption("every_step") else size


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_kill_or_a_power_cut_loses_nothing(warm, sample, scenario, tmp_path):
    counts, faults = warm(trials.cut_power, scenario, tmp_path.resolve(), opened=sample(100), recovered=sample(8))
    print(scenario, counts, *faults, sep="\n")
    assert not faults and counts["steps"] > 20 and counts["opened"] > 20 and counts["recovered"] >= 8


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_full_disk_is_named_and_loses_nothing(warm, sample, scenario, tmp_path):
    counts, faults = warm(trials.fill_disk, scenario, tmp_path.resolve(), sample(8))
    print(scenario, counts, *faults, sep="\n")
    assert not faults and counts["refused"] >= 4


@pytest.mark.parametrize(
    ("scenario", "without_sync", "fault"),
    [
        ("library", r"-wal$", "was acknowledged, and is lost"),
        ("library", r"seals\.md\.draft$", "is torn"),
        ("library", r"/outbox$", "`write_document` was acknowledged, and is lost"),
        ("filing", r"/sea$", "seal.md is changed"),
        ("filing", r"/trash$", "is changed"),
        ("new desk", r"/sea$", "`upload` was acknowledged, and is lost"),
        ("new desk", r"dispatcher_doc_db\.json\.draft$", "is torn"),
        ("new desk", r"index\.usearch\.draft$", "is torn"),
    ],
)
def test_a_missing_sync_is_noticed(warm, scenario, without_sync, fault, tmp_path):
    _, faults = warm(trials.cut_power, scenario, tmp_path.resolve(), opened=0, recovered=0, without_sync=without_sync)
    assert any(fault in each for each in faults)


def test_indexing_does_not_wait_for_the_disk_file_by_file(warm, tmp_path):
    assert 0 < warm(trials.count_syncs, tmp_path.resolve(), notes=100) < 50


def test_kills_at_random_moments_lose_nothing():
    command = [sys.executable, TESTS.parent / "benchmarks/kills.py", "--rounds", "15"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0 and "15 kills" in done.stdout, done.stdout + done.stderr
