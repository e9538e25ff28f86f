"""Rebuild the bundled examples: python -m benchmarks.examples FOLDER_OF_PUBLIC_DATA."""

import gzip
import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from fairviz.data.places.outlines import BUNDLED

ISLANDS = ["AS", "FJ", "NC", "NU", "TK", "TO", "TV", "VU", "WF", "WS"]


def read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def write(name: str, text: str) -> None:
    (BUNDLED / f"{name}.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


def georgia(counties: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "name": "County " + counties.AreaKey,
            "latitude": counties.Latitude,
            "longitude": counties.Longitud,
            "population": counties.TotPop90,
            "setting": np.where(counties.PctRural.astype(float) > 50, "mostly rural", "mostly urban"),
            "poverty": np.where(counties.PctPov.astype(float) > 20, "over 20% poor", "20% poor or less"),
        }
    )


def pacific(cities: pd.DataFrame) -> pd.DataFrame:
    kept = cities[cities.countrycode.isin(ISLANDS) & (cities.population != "0")]
    return kept[["name", "latitude", "longitude", "population"]].assign(country=kept.countrycode)


def main(public: Path) -> None:
    tables = {
        "adult": read(public / "adult.csv.gz").drop(columns="fnlwgt"),
        "georgia": georgia(read(public / "georgia_counties_1990.csv")),
        "pacific": pacific(read(public / "geonames_cities1000.csv.gz")),
    }
    for name, table in tables.items():
        write(f"{name}.csv", table.to_csv(index=False, lineterminator="\n"))
    countries = json.loads((public / "world_countries_110m.geojson").read_bytes())["features"]
    world = {"type": "GeometryCollection", "geometries": [country["geometry"] for country in countries]}
    write("world.geojson", json.dumps(world, separators=(",", ":")))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
