"""A script that asks NVIDIA's driver for its CUDA version, and for each GPU's free memory.

The driver's own list respects containers, Slurm and MIG. It is asked in a process of its own, so
that chempipe's never starts CUDA and cannot be hung or crashed by a broken driver.
"""

from contextlib import suppress
from ctypes import CDLL, byref, c_int, c_size_t, c_ulonglong, c_void_p, create_string_buffer


def _free_memory(driver: CDLL, index: int) -> int:
    """NVML knows what is free without a CUDA context. Where it does not, all counts as free."""
    device, total, bus = c_int(), c_size_t(), create_string_buffer(32)
    if driver.cuDeviceGet(byref(device), index) or driver.cuDeviceTotalMem_v2(byref(total), device):
        return 0
    with suppress(OSError, AttributeError):
        nvml, card, memory = CDLL("libnvidia-ml.so.1"), c_void_p(), (c_ulonglong * 3)()
        failed = (
            nvml.nvmlInit_v2()
            or driver.cuDeviceGetPCIBusId(bus, len(bus), device)
            or nvml.nvmlDeviceGetHandleByPciBusId_v2(bus, byref(card))
            or nvml.nvmlDeviceGetMemoryInfo(card, memory)  # total, free, used
        )
        if not failed and memory[0]:
            return min(total.value, int(memory[1]))
    return total.value


def main() -> None:
    driver, version, count = CDLL("libcuda.so.1"), c_int(), c_int()
    driver.cuDriverGetVersion(byref(version))
    if not driver.cuInit(0):
        driver.cuDeviceGetCount(byref(count))
    print(version.value // 1000, *(_free_memory(driver, index) for index in range(count.value)))


if __name__ == "__main__":
    main()
