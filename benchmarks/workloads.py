"""Made-up files of any size, as a user would bring them, and a browser's way of handing them over."""

from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Page

from benchmarks import driving

ATTRIBUTES = ("gender", "age", "race", "region")


def write_people(folder: Path, rows: int, dimensions: int, seed: int = 7) -> tuple[Path, Path]:
    """A table with four attributes, and embeddings that mix them with the label under a falling spectrum."""
    random = np.random.default_rng(seed)
    signs = np.where(random.random((rows, 4)) < (0.5, 0.4, 0.3, 0.2), 1, -1)
    lean = signs[:, 0] * signs[:, 1] + 0.5 * signs[:, 2]
    y = random.random(rows) < 0.4 + 0.15 * lean
    X = random.standard_normal((rows, dimensions), np.float32) / np.arange(1, dimensions + 1) ** 0.3
    X += np.c_[signs, lean, 2 * y - 1] @ random.normal(size=(6, dimensions)) * 0.3 / dimensions**0.5
    table = pd.DataFrame(np.where(signs > 0, "first", "second"), columns=ATTRIBUTES).assign(
        label=y.astype(int)
    )
    table.to_csv(folder / "people.csv", index=False)
    np.save(folder / "vectors.npy", X.astype(np.float32))
    return folder / "people.csv", folder / "vectors.npy"


def write_homes(folder: Path, rows: int, seed: int = 7) -> Path:
    """Weighted places in forty towns of unlike size."""
    random = np.random.default_rng(seed)
    town = random.choice(40, rows, p=random.dirichlet(np.ones(40)))
    where = random.uniform((44, 0), (52, 14), (40, 2))[town] + random.normal(size=(rows, 2)) * 0.15
    table = pd.DataFrame(where.round(5), columns=["lat", "lon"]).assign(
        population=random.integers(1, 50, rows)
    )
    table.to_csv(folder / "homes.csv", index=False)
    return folder / "homes.csv"


def upload(page: Page, role: str, path: Path) -> None:
    slot = page.locator(f".st-key-slot-{role}")
    remove = slot.get_by_role("button", name="Remove")
    if remove.count():
        remove.click()
    slot.locator("input[type=file]").set_input_files(path)
    remove.wait_for(timeout=300_000)
    driving.settle(page, 600_000)
