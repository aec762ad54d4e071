"""Reading a CSV table, and changing single cells while every other byte stays as it was."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from autograder.course.errors import XorkitError

MAX_BYTES = 30 * 10**6
BOM = "\ufeff"


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).replace("\0", "").split())


def number(text: str) -> float | None:
    """With a decimal point or comma. None for anything else, and for the ambiguous 1,000."""
    plain = unicodedata.normalize("NFKC", text).replace(" ", "")
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", plain):
        return None
    if grouped := re.fullmatch(r"(\d{1,3}(?:[.,]\d{3})+)[.,](\d{1,2})", plain):
        plain = f"{re.sub('[.,]', '', grouped[1])}.{grouped[2]}"
    try:
        value = float(plain.replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


@dataclass
class Row:
    line: int
    raw: str
    cells: list[str]

    def __getitem__(self, column: int | None) -> str:
        """A cell's text, tidied. Empty for a column that isn't there."""
        return "" if column is None or column >= len(self.cells) else _tidy(self.cells[column])

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)


@dataclass
class Table:
    path: Path
    separator: str
    bom: str
    rows: list[Row]

    def error(self, row: Row, problem: str) -> XorkitError:
        return XorkitError(f"{self.path}, line {row.line}: {problem}")

    def put(self, row: Row, column: int, text: str) -> None:
        body = row.raw.rstrip("\r\n")
        pieces = body.split(self.separator)
        pieces += [""] * (column + 1 - len(row.cells))
        row.cells += [""] * (column + 1 - len(row.cells))
        spans = [1 + cell.count(self.separator) for cell in row.cells]
        start = sum(spans[:column])
        quoted = self.separator in text or pieces[start].lstrip().startswith('"')
        pieces[start : start + spans[column]] = [f'"{text}"' if quoted else text]
        row.raw = self.separator.join(pieces) + row.raw[len(body) :]
        row.cells[column] = text

    def dumps(self) -> str:
        return self.bom + "".join(row.raw for row in self.rows)


def readings(path: Path) -> Iterator[Table]:
    """The file as each usual separator splits it. The caller knows which header to look for."""
    if not path.is_file():
        raise XorkitError(f"There is no file {path}. Check the name and the folder.")
    if path.stat().st_size > MAX_BYTES:
        raise XorkitError(f"{path} is over {MAX_BYTES // 10**6} MB. Give the class's CSV file.")
    try:
        text = path.read_bytes().decode("utf-8")
    except UnicodeDecodeError:
        raise XorkitError(f"{path} isn't UTF-8 text. Save it as 'CSV UTF-8'.") from None
    if not text.strip(f"{BOM} \t\r\n"):
        raise XorkitError(f"{path} is empty. Download or save it again.")
    lines = io.StringIO(text.removeprefix(BOM), newline="").readlines()
    csv.field_size_limit(MAX_BYTES)  # a Moodle worksheet holds whole text submissions
    for separator in ",;\t":
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        rows, done = [], 0
        for cells in reader:
            rows.append(Row(done + 1, "".join(lines[done : reader.line_num]), cells))
            done = reader.line_num
        yield Table(path, separator, BOM * text.startswith(BOM), rows)
