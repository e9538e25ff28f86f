"""What writing does to a file that is already there, and what the site files hold."""

import json
import os
import stat
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import fairviz
from fairviz.store import files


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("kept", [0o600, 0o640, 0o664])
def test_a_file_keeps_its_mode_and_its_draft_is_private(folder, monkeypatch, kept):
    target, link, write, seen = folder / "out.csv", folder / "link.csv", Path.write_bytes, []
    target.write_bytes(b"old")
    target.chmod(kept)
    os.utime(target, (0, 0))
    link.symlink_to(target)
    monkeypatch.setattr(Path, "write_bytes", lambda path, data: (seen.append(mode(path)), write(path, data)))
    files.write(link, b"new")
    assert (target.read_bytes(), mode(target), seen) == (b"new", kept, [0o600])
    assert link.is_symlink() and target.stat().st_mtime > 0


def test_a_new_file_has_the_usual_mode(folder):
    (folder / "usual").touch()
    files.write("new", b"")
    assert mode(folder / "new") == mode(folder / "usual")


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_file_keeps_its_owner(folder):
    (folder / "out").touch()
    os.chown("out", 1234, 4321)
    files.write("out", b"new")
    assert ((folder / "out").stat().st_uid, (folder / "out").stat().st_gid) == (1234, 4321)


@pytest.mark.parametrize("flag", ["--out", "--out-sites", "--report"])
def test_a_read_only_file_is_refused_before_any_work(run, folder, flag):
    (folder / "kept.csv").write_text("old")
    (folder / "kept.csv").chmod(0o444)
    status, text = run("unread.csv", "-k", 2, flag, "kept.csv")
    assert status == 2 and "kept.csv is read-only" in text
    with pytest.raises(fairviz.InputError, match="read-only"):
        files.write("kept.csv", b"new")
    assert (folder / "kept.csv").read_text() == "old"


def test_links_that_lead_nowhere_are_refused(folder):
    (folder / "loop").symlink_to("loop")
    (folder / "astray").symlink_to("no/such")
    for name in ("loop", "astray"):
        with pytest.raises(fairviz.InputError, match="cannot be written"):
            files.check_targets([name], [])


@pytest.mark.skipif(os.geteuid() == 0, reason="root can write to any folder")
def test_an_unwritable_folder_is_refused(folder):
    (folder / "shut").mkdir(0o555)
    with pytest.raises(fairviz.InputError, match="Permission denied"):
        files.check_targets(["shut/out.csv"], [])


def test_a_pipe_is_written_to_and_stays_a_pipe(folder):
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    files.check_targets(["pipe"], [])
    files.write("pipe", b"new")
    assert os.read(reader, 9) == b"new" and (folder / "pipe").is_fifo()
    os.close(reader)


def test_the_summary_and_an_output_cannot_share_a_file(folder):
    words = [sys.executable, "-m", "fairviz", "cluster", "--example", "town", "--report", "/dev/stdout"]
    with (folder / "printed").open("w") as printed:
        done = subprocess.run(
            words, stdout=printed, stderr=subprocess.PIPE, cwd=Path(fairviz.__file__).parents[1]
        )
    assert done.returncode == 2 and b"where this command prints" in done.stderr


def test_sites_are_written_as_real_geojson(run, load, homes, folder):
    load(homes)
    _, made = run("points.csv", "-k", 3, "--out-sites", "s.GeoJSON", "--json")
    features = json.loads((folder / "s.GeoJSON").read_bytes())["features"]
    assert [each["geometry"] for each in features] == [
        {"type": "Point", "coordinates": center[::-1]} for center in made["centers"]
    ]
    assert [each["properties"]["name"] for each in features] == made["center_names"]
    assert sum(each["properties"]["serves"] for each in features) == 301
    assert run("points.csv", "--plan", "s.GeoJSON", "--json")[1]["centers"] == made["centers"]


@pytest.mark.parametrize(("name", "cause"), [("s.geojson", "latitude and longitude"), ("s.xlsx", "neither")])
def test_sites_are_not_written_under_a_false_ending(run, roads, folder, name, cause):
    status, text = run(*roads.arguments, "-k", 2, "--out-sites", name)
    assert status == 2 and cause in text and not (folder / name).exists()


@pytest.mark.parametrize("name", ["=1+1", "-Nord", "@home", "'s-Hertogenbosch", "'=1+1", "''=1+1"])
@pytest.mark.parametrize(
    ("export", "mapped"),
    [
        ("--out-sites=s.csv", False),
        ("--out-sites=s.csv", True),
        ("--out-sites=s.geojson", True),
        ("--out=s.geojson", True),
    ],
)
def test_a_site_reads_back_whatever_its_name(run, load, homes, name, export, mapped):
    halls = pd.DataFrame({"name": ["Mill", name], "lat": [48.0, 48.1], "lon": [11.4, 11.6]})
    pairs = [(home, hall, 9.5 - i) for home in homes.name[:9] for i, hall in enumerate(halls.name)]
    costs = pd.DataFrame(pairs, columns=["from", "to", "minutes"])
    places = load(homes[:9], costs=costs, **({"candidates": halls} if mapped else {}))
    _, made = run(*places.arguments, "-k", 1, export, "--json")
    _, audited = run(*places.arguments, "--plan", export.split("=")[1], "--json")
    assert made["cost"] == 9 * 8.5
    assert (audited["center_names"], audited["cost"]) == (made["center_names"], made["cost"])
