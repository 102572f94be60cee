"""Our icon in the formats that Windows and macOS want."""

from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

SVG = Path(__file__).resolve().parent.parent / "resources" / "icon.svg"
_PIXELS = 1024


def write_icon(path: Path) -> None:
    """An .ico or .icns file with all the usual sizes."""
    image = QImage(_PIXELS, _PIXELS, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(SVG)).render(painter)
    Image.frombytes("RGBA", (_PIXELS, _PIXELS), bytes(image.constBits())).save(path)
