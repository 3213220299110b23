from cellrace_protocol.namesakes import label, told_apart
from cellrace_protocol.shapes import Player, deleted


def test_only_namesakes_get_a_tag_and_no_two_labels_are_alike():
    names = {"aaa1": "Alex", "bbb1": "alex\u200b", "bbb2": "ALEX", "ccc1": "Alex #aaa", "d": "Bo"}
    players = {key: Player(key, name) for key, name in names.items()}
    tagged = told_apart(players | {key: deleted(key) for key in "xy"})
    assert [each.tag for each in tagged.values()] == ["aaa", "bbb1", "bbb2", "ccc", *[None] * 3]
    assert label(tagged["aaa1"]) == "Alex #aaa"
