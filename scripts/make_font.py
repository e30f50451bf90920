"""Cuts crates/report/src/draw/font/arena-sans.ttf out of Liberation Sans. It needs the package fonttools.

Usage: make_font.py LiberationSans-Regular.ttf
"""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

TARGET = Path(__file__).parent.parent / "crates/report/src/draw/font/arena-sans.ttf"
# Latin, Greek, Cyrillic and a few signs.
LETTERS = "20-7e,a0-17f,384-3ce,400-45f,2013-2014,2018-201d,2026,2190-2193,2212,221e,2264-2265"
# The licence reserves the original name for the unchanged font.
NAMES = {1: "Arena Sans", 3: "Arena Sans", 4: "Arena Sans", 6: "ArenaSans"}


def main() -> None:
    flags = ["--no-hinting", "--layout-features=", "--drop-tables+=GPOS,GSUB,GDEF,kern,FFTM"]
    flags += [f"--unicodes={LETTERS}", "--name-IDs=0,1,2,3,4,6,13", f"--output-file={TARGET}"]
    subprocess.run([sys.executable, "-m", "fontTools.subset", sys.argv[1], *flags], check=True)

    font = import_module("fontTools.ttLib").TTFont(TARGET, recalcTimestamp=False)
    for record in font["name"].names:
        record.string = NAMES.get(record.nameID, record.string)
    font.save(TARGET)


if __name__ == "__main__":
    main()
