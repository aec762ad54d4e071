"""Gives pytest its --no-gate option. Nothing to edit here."""

import runpy
from pathlib import Path

for conftest in sorted(Path(__file__).parent.glob("*/conftest.py"))[:1]:
    pytest_addoption = runpy.run_path(str(conftest))["pytest_addoption"]
