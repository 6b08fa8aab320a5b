def test_names_the_candidates_once_and_spares_a_link_with_a_nearest_match(memkit, folder):
    folder.note("oven", "[[tin]] [[tin]] [[kit/tin]]")
    folder.note("kit/tin", name="Kit tin")
    folder.note("kit/list", "[[tin]]")
    folder.note("shop/tin", name="Shop tin")
    found = memkit("drift", folder, "--json").json["findings"]
    assert [
        (f["path"], f["message"], f["fix"]) for f in found if f["check"].startswith("link-")
    ] == [
        (
            "oven.md",
            "[[tin]] matches kit/tin.md, shop/tin.md (1 more use)",
            "link to one by its path, as in [[kit/tin]]",
        )
    ]
