"""MediaPipe's own tracker of one person, with a process for each core: peer_pose.py VIDEO..."""

import sys
import time
from multiprocessing import get_context

import cv2
import mediapipe


def frames_with_somebody(path: str) -> int:
    video, found = cv2.VideoCapture(path), 0
    with mediapipe.solutions.pose.Pose(model_complexity=1) as pose:
        while (frame := video.read()[1]) is not None:
            found += pose.process(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB)).pose_landmarks is not None
    return found


if __name__ == "__main__":
    start = time.perf_counter()
    with get_context("fork").Pool() as pool:
        counts = pool.map(frames_with_somebody, sys.argv[1:], chunksize=1)
    print(time.perf_counter() - start, sum(counts))
