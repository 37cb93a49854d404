import pytest

from tests.support import files_in, run


@pytest.fixture
def bug(loop):
    return loop("init", "bug", "--goal", "-", "--skill", "loop-debug", input="Two\r\nlines\n")


def test_every_plain_field_can_be_set(loop, bug):
    assert bug["goal"] == "Two\nlines"
    for words in (
        ("set", "bug", "tier", "high-risk", "--reason", "money"),
        ("set", "bug", "closure.similar_cases", "inaccessible"),
        ("set", "bug", "impact_closure", '{"edge_cases": true}'),
        ("set", "bug", "fix_attempts", "+2"),
        ("set", "bug", "bug_signature.expected", "1"),
        ("add", "bug", "hypotheses", "a race", '{"id": "H.x", "claim": "a retry"}'),
        ("set", "bug", "hypotheses[H.x].status", "confirmed"),
        ("add", "bug", "key_links", '{"from": "a", "to": "b", "via": "c"}'),
        ("add", "bug", "questions", "why?", "when?"),
        ("remove", "bug", "questions", "why?"),
    ):
        loop(*words)
    state = loop("set", "bug", "red_evidence.output", "-", input="assert 2 == 1\n  here\n")
    shown = run("msd-loop", "show", "bug").stdout
    assert all(text in shown for text in ("money", "edge_cases: true", "via: c", "H.x confirmed", "assert 2 == 1"))
    assert (state["tier"], state["tier_reason"], state["fix_attempts"]) == ("high-risk", "money", 2)
    assert list(state["impact_closure"].values()) == [False, False, "inaccessible", False, True]
    assert [(each["id"], each["status"]) for each in state["hypotheses"]] == [("H1", "open"), ("H.x", "confirmed")]
    assert (state["bug_signature"], state["red_evidence"]) == ({"expected": "1"}, {"output": "assert 2 == 1\n  here"})
    assert (state["open_questions"], state["must_haves"]["key_links"][0]["via"]) == (["when?"], "c")


@pytest.mark.parametrize(
    "stdin", ["a\n\nb\n", '["a", "b"]', '{"claim": "a"}\r\n{"claim": "b"}', '\ufeff[{"claim": "a"}, "b"]']
)
def test_a_batch_comes_on_stdin(loop, bug, stdin):
    assert [each["claim"] for each in loop("add", "bug", "evidence", "-", input=stdin)["evidence"]] == ["a", "b"]


@pytest.mark.parametrize(
    ("words", "field", "command"),
    [
        ("set bug tier quick", "tier_reason", "msd-loop set bug tier TIER --reason"),
        ("set bug phase execute", "phase", "msd-loop phase bug explore"),
        ("set bug verification.status passed", "verification", "msd-loop phase bug explore"),
        ("set bug budget.rounds_used many", "budget.rounds_used", "msd-loop set bug budget.rounds_used"),
        ("set bug closure.typo true", "impact_closure.typo", "msd-loop set bug"),
        ("add bug tasks T1", "tasks", "msd-loop task add"),
        ("add bug goal x", "goal", "msd-loop set bug goal"),
        ("add bug key_links text", "must_haves.key_links[0]", '"via"'),
        ("task add bug T1 T1", "tasks", "msd-loop task add bug"),
        ("task start bug T7", "tasks", "msd-loop task add bug T7"),
        ("phase bug execute --reason r", "phase", "msd-loop phase bug explore"),
        ("ship bug", "phase", "msd-loop phase bug explore"),
        ("init Not_Kebab --goal g", "slug", "msd-loop init"),
    ],
)
def test_a_refusal_names_the_field_and_the_right_command_and_writes_nothing(loop, bug, folder, words, field, command):
    before = files_in(folder)
    error = loop(*words.split(), status=1)["error"]
    assert (error["field"], command in error["remedy"]) == (field, True)
    assert files_in(folder) == before


@pytest.mark.parametrize("words", ["", "phase bug explore", "verify bug", "task bug"])
def test_wrong_usage_exits_2(words):
    assert run("msd-loop", *words.split(), check=False).returncode == 2


def test_oddities_are_warnings_and_users_text_is_inert(loop, bug):
    loop("task", "add", "bug", "T\x1b[2J")
    loop("task", "start", "bug", "T\x1b[2J")
    assert loop("validate", "bug")["warnings"][0]["field"] == "tasks[0].status"
    assert "\x1b" not in run("msd-loop", "show", "bug").stdout
