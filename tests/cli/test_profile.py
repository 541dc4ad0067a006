"""The roofline, the sensors, and several devices."""

import json

import pytest
from harness import (
    BUILD,
    QUICK,
    ROOT,
    Report,
    buffer,
    clgauge,
    measure,
    with_fault,
    with_libraries_in,
    write_spec,
)

SMALL = {"POCL_MEMORY_LIMIT": "1"}
SPIN = """kernel void k(global T* out) {
  T x = get_global_id(0) % 2;
  for (int i = 0; i < 9999; i++) x = x * x;
  out[get_global_id(0)] = x;
}"""


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    out = tmp_path_factory.mktemp("my profilé") / "device.json"
    clgauge(*QUICK, "--benchmark_filter=fp32|fp64|memory/read$|start_to_end", "--out", out, env=SMALL)
    return out


def spin_spec(folder, type="float", **work):
    arguments = [buffer("out", type=type, access="out")]
    return write_spec(folder, SPIN, options=f"-DT={type}", args=arguments, **work)


@pytest.mark.parametrize(
    "type, work, roof, label",
    [
        ("float", {"bytes": 1e5, "flops": 1e3}, "memory/read", "bound by memory"),
        ("float", {"bytes": 256, "flops": 64e4}, "compute/fp32", "bound by FP32 arithmetic"),
        ("double", {"flops": 64e4}, "compute/fp64", "bound by FP64 arithmetic"),
        ("float", {"bytes": 1e12}, "memory/read", "past the memory roof"),
    ],
)
def test_a_kernel_is_placed_under_its_roof(type, work, roof, label, profile, tmp_path):
    row = measure(spin_spec(tmp_path, type, **work), "--profile", profile).rows["k"]
    rate = "bytes_per_second" if roof == "memory/read" else "flops_per_second"
    assert row["roof_share"] == pytest.approx(row[rate] / Report(profile.read_text()).rows[roof][rate])
    assert row["label"].startswith(label)


def test_a_profile_as_windows_saves_it(profile, tmp_path):
    saved = tmp_path / "saved.json"
    saved.write_bytes(b"\xef\xbb\xbf" + profile.read_bytes().replace(b"\n", b"\r\n"))
    assert (
        "% of its roof, bound by memory"
        in clgauge(spin_spec(tmp_path, bytes=1e5), *QUICK, "--profile", saved).stdout
    )


def test_a_kernel_with_no_stated_work_is_told_so(profile, tmp_path):
    assert 'Give the spec its "bytes"' in clgauge(spin_spec(tmp_path), *QUICK, "--profile", profile).stderr


def test_a_profile_that_cannot_serve_is_refused(profile, tmp_path):
    spec = spin_spec(tmp_path, bytes=256)
    report = json.loads(profile.read_text())
    del report["clgauge"]["benchmarks"][0]
    (tmp_path / "partial.json").write_text(json.dumps(report))
    (tmp_path / "cut.json").write_text(profile.read_text()[:500])
    for file, cause in [
        (ROOT / "results" / "nvidia-h100.json", "the file is of NVIDIA H100"),
        (tmp_path / "partial.json", "partial.json: has no result for compute/fp32"),
        (tmp_path / "cut.json", "cut.json: is not a report of clgauge run ("),
        (spec, "k.json: is not a report of clgauge run"),
    ]:
        assert cause in clgauge(spec, "--profile", file, status=2).stderr


@pytest.fixture
def sensors(tmp_path):
    (tmp_path / "libnvidia-ml.so.1").symlink_to(BUILD / "tests" / "libfake_nvml.so")
    return with_fault("pci_khr") | SMALL | with_libraries_in(tmp_path)


def test_sensors_give_power_energy_and_limits(sensors):
    report = measure("--benchmark_filter=fp32|memory/read$", env=sensors)
    row = report.rows["compute/fp32"]
    assert (row["clock_mhz"], row["memory_clock_mhz"]) == (1500, 900)
    assert row["power_watts"] == pytest.approx(200, rel=0.3)
    assert row["energy_joules"] == pytest.approx(row["power_watts"] * row["real_time"] / 1e9)
    assert report.json["clgauge"]["profile"]["limits"] == {"compute/fp32": 4e14, "memory/read": 2.048e12}
    assert all(details["warnings"] == [] for details in report.details.values())


def test_throttling_and_an_impossible_rate_are_warned_of(sensors):
    env = sensors | {"FAKE_THROTTLING": "0x24", "FAKE_BUS_BITS": "1"}
    notices = clgauge(*QUICK, "--benchmark_filter=memory/read$", env=env).stderr
    assert "throttled by its power limit and its temperature" in notices
    assert "past what the hardware can do" in notices


def test_a_users_kernel_is_metered_on_request(sensors, tmp_path):
    spec = spin_spec(tmp_path)
    assert "power_watts" not in measure(spec, env=sensors).rows["k"]
    assert "J a launch" in clgauge(spec, *QUICK, "--energy", env=sensors).stdout
    assert "no sensors" in clgauge(spec, *QUICK, "--energy").stderr


def test_every_device_gets_its_own_report(tmp_path):
    env = {"POCL_DEVICES": "basic pthread", "OCL_ICD_VENDORS": "/etc/OpenCL/vendors/pocl.icd"}
    words = [*QUICK, "--device=all", "--benchmark_filter=launch/latency", "--out", tmp_path / "r.json"]
    assert clgauge(*words, env=env).stdout.count("Device: ") == 2
    devices = [Report((tmp_path / f"r.{i}.json").read_text()).json["clgauge"]["device"] for i in (0, 1)]
    assert [device["index"] for device in devices] == [0, 1] and devices[0]["name"] != devices[1]["name"]
