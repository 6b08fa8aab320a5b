def findings(memkit, folder):
    found = memkit("drift", folder, "--json").json["findings"]
    keys = ("path", "line", "message", "fix")
    return [tuple(f[key] for key in keys) for f in found if f["check"].startswith("link-")]


def test_many_forms_and_one_dead_target_give_one_finding(memkit, folder):
    folder.write("MEMORY.md", "- [Oven](oven.md)\n")
    folder.write("handoffs/old/2030-01-02-tins.md", "[[slow-rsie]] [plan](gone.md)\n")
    folder.note("slow_rise", name="cold-proof")
    folder.note(
        "oven",
        "[[cold-proof]] [[slow-rise#Why]] [[2030-01-02-tins]]\n| [[slow_rise\\|rise]] |\n"
        "```\n[[ -f x ]]\n```\n[[slow-rsie]] [again](slow_rsie.md)",
    )
    assert findings(memkit, folder) == [
        (
            "oven.md",
            10,
            "[[slow-rsie]] links to nothing (2 more uses)",
            "if you meant slow_rise.md, link to that",
        )
    ]


def test_a_note_that_an_entry_misses_is_not_reported_again(memkit, folder):
    folder.write("MEMORY.md", "- [Oven](oven.md)\n- [Old tin](old_tin.md)\n")
    folder.note("oven", "[[old-tin]] [tin](old_tin.md)")
    assert findings(memkit, folder) == []
