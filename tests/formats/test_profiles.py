import pytest

from seahelm.api.flags import read_group
from seahelm.core.errors import InputError
from seahelm.formats.profiles import read_profile
from seahelm.guidance.collecting.settings import RunSettings
from seahelm.guidance.settings import TrackSettings


@pytest.mark.parametrize(
    ("name", "radius_m"), [("wave-glider", 100), ("Sparus2", 5), ("blueboat", 5)]
)
def test_shipped_profiles_open_by_name(name, radius_m):
    assert read_profile(name)["turn_radius"] == radius_m


@pytest.mark.parametrize(
    "text",
    [
        'version = 1\nturn-radius = 7.0\ntarget = "3"\n',
        "\ufeffTurn_Radius = 7\r\n\r\ntarget = 3 # the lander\r\n",
        '"turn radius" = "7"\ntarget = 3',
    ],
)
def test_a_profile_reads_alike_however_it_is_typed(tmp_path, text):
    (tmp_path / "boat.toml").write_bytes(text.encode())
    assert read_profile(str(tmp_path / "boat.toml")) == {"turn_radius": 7.0, "target": "3"}


def test_one_profile_serves_both_missions_with_only_what_it_states(tmp_path):
    path = tmp_path / "boat.toml"
    path.write_text('speed = 2\nendurance = 900\nbattery-reserve = 0.3\nreach = 2\npilot = "orbit"')
    flags = {"platform": path, "home": "41, 3", "endurance": 600}
    tracking, collecting = read_group(TrackSettings, flags), read_group(RunSettings, flags)
    both = {"speed": 2.0, "endurance": 600.0, "reserve": 0.3, "home": (41.0, 3.0)}
    assert tracking == TrackSettings(**both, turn_radius=20.0, pilot="orbit")
    assert collecting == RunSettings(**both, turn_radius=3.0, reach=2.0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sped = 1", "unknown field `sped`"),
        ('plugin = ["os:abort"]', "unknown field `plugin`"),
        ("speed = -1", "speed must be from"),
        ("speed = nan", "speed must be from"),
        ("speed = 1,5", "line 1"),
        ("speed = 1\nSpeed = 2", "given twice"),
        ("", "no settings"),
        ("version = 2", "format version 2"),
        ("a = " + "[" * 5000, "boat.toml"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_profile_is_refused_with_the_cause(tmp_path, text, message):
    (tmp_path / "boat.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_profile(str(tmp_path / "boat.toml"))
