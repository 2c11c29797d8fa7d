# SPDX-License-Identifier: LGPL-2.1-or-later
"""Times OpenCV for ocl-bench, which speaks to it as peer.h says.

A request is: kind width height channels seconds size numbers...
"""

import statistics
import sys
import time
from typing import Any, Callable

try:
    import cv2
    import numpy as np
except ImportError as error:
    sys.exit(f"{error}: set PYTHON to an interpreter that has OpenCV")

# As many inputs as the elements' pool holds on a CPU.
RING = 2


def operation(
    kind: str, size: int, numbers: Any, out: Any
) -> Callable[[Any], Any]:
    border = cv2.BORDER_REPLICATE
    if kind == "dense":
        kernel = numbers.astype(np.float32).reshape(size, size)
        return lambda src: cv2.filter2D(
            src, -1, kernel, dst=out, borderType=border)
    if kind == "separable":
        taps = numbers.astype(np.float32)
        return lambda src: cv2.sepFilter2D(
            src, -1, taps, taps, dst=out, borderType=border)
    flags = {"bilinear": cv2.INTER_LINEAR, "bicubic": cv2.INTER_CUBIC}[kind]
    matrix = numbers.reshape(3, 3)
    return lambda src: cv2.warpPerspective(
        src, matrix, out.shape[1::-1], dst=out, flags=flags)


def answer(request: str) -> str:
    kind, width, height, channels, seconds, size, *numbers = request.split()
    shape = (int(height), int(width), int(channels))
    noise = np.random.default_rng(1)
    ring = [noise.integers(0, 256, shape, np.uint8).squeeze()
            for _ in range(RING)]
    out = np.zeros_like(ring[0])
    run = operation(kind, int(size), np.array(numbers, np.float64), out)

    for frame in ring:
        run(frame)
    times: list[float] = []
    end = time.perf_counter() + float(seconds)
    while not times or time.perf_counter() < end:
        start = time.perf_counter()
        run(ring[len(times) % RING])
        times.append(time.perf_counter() - start)

    # Every operation keeps the mean of noise, which is mid-grey.
    if not 110 < out.mean() < 145:
        return "nan OpenCV drew no picture"
    return str(statistics.median(times))


def main() -> None:
    ipp = "with" if cv2.ipp.useIPP() else "without"
    print(f"OpenCV {cv2.__version__} {ipp} IPP, "
          f"{cv2.getNumThreads()} threads", flush=True)
    for request in sys.stdin:
        print(answer(request), flush=True)


if __name__ == "__main__":
    main()
