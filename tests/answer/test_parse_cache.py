"""A file is parsed once while it stays as it is, and never answered for once it has changed."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from msd_publisher.answer.parse_cache import ParseCache
from msd_publisher.errors import TooLargeError
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.system import files
from tests.advice.plans import built_in, command_of, inside, lay, plan, says

SIZE = 100_000


class Reader:
    """Its cache has room for two files of `SIZE`."""

    def __init__(self, folder):
        self.folder = folder
        self.cache = ParseCache(capacity=SIZE * 5 // 2, largest_file=10 * SIZE)
        self.parsed = []

    def parse(self, data):
        self.parsed.append(data[:1])
        return data[:1]

    def write(self, name, size=SIZE):
        (self.folder / name).write_bytes(name.encode() * size)

    def read(self, name, ledger=None):
        return self.cache.read(str(self.folder / name), ledger or Ledger(), self.parse)


@pytest.fixture
def reader(tmp_path):
    return Reader(tmp_path)


def test_an_unchanged_file_is_parsed_once_and_is_in_every_ledger(reader, tmp_path):
    reader.write("a")
    first, second = Ledger(), Ledger()
    assert (reader.read("a", first), reader.read("a", second), reader.parsed) == (b"a", b"a", [b"a"])
    assert first.paths() == second.paths() == [str(tmp_path / "a")]
    (tmp_path / "a").unlink()
    assert (reader.read("a"), second.has_changed()) == (None, True)


def test_a_second_write_within_one_tick_of_the_clock_is_seen(reader, tmp_path, monkeypatch):
    reader.write("a")
    stamp = files.stamp(tmp_path / "a")
    monkeypatch.setattr(files, "stamp", lambda _: stamp)
    monkeypatch.setattr("msd_publisher.system.timing.COARSEST_TICK", 3600)
    reader.read("a")
    (tmp_path / "a").write_bytes(b"b" * SIZE)
    assert reader.read("a") == b"b"


def test_the_file_that_was_used_longest_ago_makes_room(reader):
    for name in "abc":
        reader.write(name)
    for name in "abacab":
        reader.read(name)
    assert reader.parsed == [b"a", b"b", b"c", b"b"]


def test_a_file_larger_than_the_cache_takes_no_others_place(reader):
    reader.write("a")
    reader.write("b", 3 * SIZE)
    for name in "abba":
        reader.read(name)
    assert reader.parsed == [b"a", b"b", b"b"]


def test_a_file_that_is_refused_is_in_the_ledger_too(reader, tmp_path):
    reader.write("a", 11 * SIZE)
    ledger = Ledger()
    with pytest.raises(TooLargeError):
        reader.read("a", ledger)
    assert ledger.paths() == [str(tmp_path / "a")]


def test_threads_that_push_out_each_others_files_get_their_own(reader):
    for name in "abcd":
        reader.write(name)
    names = list("abcdcb" * 50)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(reader.read, names)) == [name.encode() for name in names]


def test_a_second_look_has_the_same_ledger_and_diagnostics_and_sees_an_edit(tmp_path):
    lay(tmp_path, plan(":gaps_found"))
    with open(tmp_path / ".planning/STATE.md", "ab") as state:
        state.write(b"caf\xe9\n")
    first, second = built_in(tmp_path), built_in(tmp_path)
    assert second.sources.roadmap.facts is first.sources.roadmap.facts
    assert (second.sources.ledger.paths(), second.findings) == (first.sources.ledger.paths(), first.findings)
    assert [finding.code for finding in second.findings] == ["not-utf-8"]
    lay(tmp_path, inside(1, {"VERIFICATION": says("passed")}))
    assert command_of(built_in(tmp_path)) == "complete-milestone"


def test_a_change_of_the_id_convention_reads_the_same_roadmap_anew(tmp_path):
    lay(tmp_path, {"ROADMAP.md": "- [ ] **Phase 3-01: Oars**\n"})
    assert built_in(tmp_path).phases == ()
    lay(tmp_path, {"config.json": '{"phase_id_convention": "milestone-prefixed"}'})
    assert [phase.number for phase in built_in(tmp_path).phases] == ["3-01"]
