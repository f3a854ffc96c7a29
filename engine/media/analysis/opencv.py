"""OpenCV, without its side effects."""

import os

# On import it points Qt at a Qt of its own, on which any window that we then start would crash.
_QT = {name: os.environ.get(name) for name in ("QT_QPA_PLATFORM_PLUGIN_PATH", "QT_QPA_FONTDIR")}

import cv2  # noqa: E402

for _name, _value in _QT.items():
    os.environ.pop(_name, None)
    os.environ.update({} if _value is None else {_name: _value})
# Our pictures are tiny, and the decoder has the cores.
cv2.setNumThreads(0)

__all__ = ["cv2"]
