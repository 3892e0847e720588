from pathlib import Path
from zipfile import ZipFile

from hatchling.builders.wheel import WheelBuilder

PROJECT = Path(__file__).parents[2]


def test_the_wheel_ships_the_assets_of_the_page(tmp_path):
    (wheel,) = WheelBuilder(str(PROJECT)).build(directory=str(tmp_path), versions=["standard"])
    assets = {path.relative_to(PROJECT).as_posix() for path in (PROJECT / "slopscan/report/html/assets").iterdir()}
    with ZipFile(wheel) as archive:
        assert assets - set(archive.namelist()) == set()
