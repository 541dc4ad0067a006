import pytest
from harness import clgauge, strict_json, with_fault


def first_device(**keywords):
    listing = strict_json(clgauge("devices", "--json", **keywords).stdout, "devices")
    return listing["devices"][listing["chosen"]]


def test_facts_are_the_drivers():
    device = first_device(env={"POCL_MAX_WORK_GROUP_SIZE": "64", "POCL_MEMORY_LIMIT": "1"})
    assert (device["max_group_size"], device["max_group_extent"]) == (64, [64, 64, 64])
    assert device["global_memory_bytes"] == 1 << 30
    assert device["svm_coarse_grain_buffer"] and device["type"] == "cpu"
    assert f"{device['name']} (cpu" in clgauge("devices").stdout


@pytest.mark.parametrize(
    "fault, address",
    [("pci_khr", "0001:3b:02.3"), ("pci_amd", "0000:c1:02.3"), ("pci_nvidia", "0000:65:02.1")],
)
def test_pci_address_from_each_extension(fault, address):
    assert first_device(env=with_fault(fault))["pci_address"] == address


@pytest.mark.parametrize("command", ["devices", "run"])
def test_no_platform_says_what_to_install(command, tmp_path):
    error = clgauge(command, status=3, env={"OCL_ICD_VENDORS": str(tmp_path)}).stderr
    assert "no OpenCL platform" in error and "pocl-opencl-icd" in error


def test_no_match_lists_what_exists():
    error = clgauge("--device", "abacus", status=3).stderr
    assert "'abacus'" in error and first_device()["name"] in error


def test_the_flag_beats_the_environment():
    clgauge("devices", status=3, env={"CLGAUGE_DEVICE": "abacus"})
    assert "<- chosen" in clgauge("devices", "--device", "cpu", env={"CLGAUGE_DEVICE": "abacus"}).stdout


def test_a_device_with_no_compiler_is_not_chosen():
    assert "no compiler" in clgauge("run", status=3, env=with_fault("no_compiler")).stderr
