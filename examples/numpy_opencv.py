#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Sets a numpy kernel and an OpenCV homography, and compares with OpenCV."""

import sys

import cv2
import gi
import numpy as np

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

WIDTH, HEIGHT = 640, 360


def process(picture: np.ndarray, kernel: np.ndarray,
            homography: np.ndarray) -> np.ndarray:
    pipeline = Gst.parse_launch(
        f"appsrc name=src caps=video/x-raw,format=GRAY8,width={WIDTH},"
        f"height={HEIGHT},framerate=0/1 ! oclconvolve name=filter "
        "! oclwarp name=warp antialias=false border=replicate "
        "! appsink name=sink")
    # A list prints every digit, where an array rounds and may leave rows out.
    pipeline.get_by_name("filter").props.kernel = str(kernel.tolist())
    pipeline.get_by_name("warp").props.matrix = str(homography.tolist())

    pipeline.set_state(Gst.State.PLAYING)
    pipeline.get_by_name("src").emit(
        "push-buffer", Gst.Buffer.new_wrapped(picture.tobytes()))
    message = pipeline.get_bus().timed_pop_filtered(
        Gst.CLOCK_TIME_NONE,
        Gst.MessageType.ASYNC_DONE | Gst.MessageType.ERROR)
    try:
        if message.type == Gst.MessageType.ERROR:
            sys.exit(message.parse_error()[0].message)
        frame = pipeline.get_by_name("sink").emit("pull-preroll").get_buffer()
        pixels = frame.extract_dup(0, frame.get_size())
    finally:
        pipeline.set_state(Gst.State.NULL)
    return np.frombuffer(pixels, np.uint8).reshape(HEIGHT, WIDTH)


def main() -> None:
    Gst.init(None)
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    picture = (128 + 100 * np.sin(x / 7) * np.cos(y / 5)).astype(np.uint8)
    kernel = np.tri(5) / 15
    homography = cv2.getPerspectiveTransform(
        np.array([[90, 40], [560, 20], [620, 340], [30, 310]], np.float32),
        np.array([[0, 0], [639, 0], [639, 359], [0, 359]], np.float32))

    ours = process(picture, kernel, homography)
    theirs = cv2.warpPerspective(
        cv2.filter2D(picture, -1, kernel), homography, (WIDTH, HEIGHT),
        borderMode=cv2.BORDER_REPLICATE)
    print("Largest difference from OpenCV:", cv2.absdiff(ours, theirs).max())


if __name__ == "__main__":
    main()
