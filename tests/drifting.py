"""Short ways to build a folder and to read what `drift` says about it."""

HEADER = "<!-- memkit:begin header -->\n{}\n<!-- memkit:end header -->\n"
INDEX = "<!-- memkit:begin index -->\n{}<!-- memkit:end index -->\n"


def findings(memkit, folder, *options):
    """Every finding, so that a false alarm fails a test as a miss does."""
    found = memkit("drift", folder, "--json", *options).json["findings"]
    return [f"{f['path']}:{f['line']} {f['severity']} {f['check']}: {f['message']}" for f in found]


def indexed(memkit, folder, *options):
    """Index the folder, and require that a second run finds nothing to do."""
    first = memkit("index", folder, *options)
    assert (first.code, first.err) == (0, "")
    after = folder.snapshot()
    assert memkit("index", folder, *options).out.count("The index is up to date.") == 1
    assert folder.snapshot() == after
    return first


def after_index(memkit, folder):
    indexed(memkit, folder)
    return findings(memkit, folder)


def bakery(folder, more=""):
    """A healthy memory folder with two notes. `more` starts on line 4, or 7 once indexed."""
    folder.note("oven")
    folder.note("rye")
    folder.write("MEMORY.md", f"# Memory\n- [Oven](oven.md) — hot\n- [Rye](rye.md) — slow\n{more}")


def token():
    return "gh" + "p_" + "Zq7Lm2Xv9Rt4Kp8W" + "n3Bc6Hd1Js5Fy0Ge2Ua7"
