"""With `"phase_naming": "custom"`, a phase's id is a word."""

import json

import pytest

import msd_publisher
from tests.advice.plans import built_in, command_of, lay, says, stages_of
from tests.support import run

CUSTOM = {"config.json": '{"phase_naming": "custom"}'}
ROADMAP = """\
## Phases

**Phase Numbering:** by subject

- [ ] **Phase 1: Site**
- [ ] **Phase PRODUCT-BOUNDARY: Scope**

## Phase Details

### Phase AUTH-V2: Sign in again
### Phase AUTH: Sign in
**Depends on**: Phase PRODUCT-BOUNDARY, Phase AUTH-V2
"""


def test_words_are_ids_only_where_the_config_says_so_and_keep_the_roadmaps_order(advised):
    custom = advised({"ROADMAP.md": ROADMAP} | CUSTOM)
    assert [phase.number for phase in custom.phases] == ["1", "PRODUCT-BOUNDARY", "AUTH-V2", "AUTH"]
    assert "AUTH" not in [phase.number for phase in advised({"ROADMAP.md": ROADMAP}).phases]


def test_each_finds_its_folder_its_handoff_and_its_dependencies(tmp_path):
    files = {
        "ROADMAP.md": ROADMAP,
        "STATE.md": "Phase: AUTH (Sign in) — EXECUTING\n",
        "HANDOFF.json": json.dumps({"phase": "AUTH-V2-sign-in-again"}),
        "phases/AUTH-V2-sign-in-again/AUTH-V2-01-PLAN.md": "",
        "phases/AUTH-V2-sign-in-again/AUTH-V2-01-SUMMARY.md": "",
        "phases/AUTH-V2-sign-in-again/AUTH-V2-VERIFICATION.md": says("passed"),
        "phases/AUTH-sign-in/AUTH-01-PLAN.md": "",
    }
    built = built_in(lay(tmp_path, files | CUSTOM))
    assert (stages_of(built)[2:], command_of(built)) == (("verified", "planned"), "execute-phase AUTH")
    assert msd_publisher.inspect(tmp_path, detail=True).phases[3].depends_on == ("PRODUCT-BOUNDARY", "AUTH-V2")


@pytest.mark.parametrize("word", ["--auto", "A;RM", "$(RM)", "TWO WORDS", "ÄUTH"])
def test_an_id_is_one_plain_word(advised, word):
    assert advised({"ROADMAP.md": f"### Phase {word}: Odd\n"} | CUSTOM).phases == ()


def test_the_ids_that_the_real_host_makes(host, tmp_path):
    lay(tmp_path, {"ROADMAP.md": "# Roadmap\n\n## Phases\n", "STATE.md": "# State\n"} | CUSTOM)
    wishes = (["Product boundary"], ["Sign in", "--id", "auth_v2"], ["2FA codes"])
    added = [json.loads(run(*host, "phase", "add", *words, cwd=tmp_path).stdout) for words in wishes]
    found = msd_publisher.inspect(tmp_path, detail=True).phases
    assert [(phase.number, f".planning/{phase.folder}") for phase in found] == [
        (phase["phase_number"], phase["directory"]) for phase in added
    ]
