from faultcast.core.settings import Settings
from faultcast.history.read import read_history


def test_one_person_under_several_signatures(story):
    story.commit("Map", {".mailmap": "author-a <a@example.invalid> <old@example.invalid>\n"})
    for author in (
        "someone <old@example.invalid>",
        "author b <b@example.invalid>",
        "b <B@example.invalid>",
        "Author B <b2@example.invalid>",
        "author-c <noreply@example.invalid>",
        "author-d <noreply@example.invalid>",
    ):
        story.append("Work", "app.py", author=author)
    assert read_history(story.build()).commits.author.tolist() == [0, 0, 0, 1, 1, 1, 2, 3]


def test_a_name_that_is_not_ascii_or_is_empty_passes_the_mailmap(story):
    story.commit("Map", {".mailmap": "author-a <a@example.invalid> <old@example.invalid>\n"})
    story.append("Work", "app.py", author="<>")
    story.append("Work", "app.py", author="auteur-é <e@example.invalid>")
    history = read_history(story.build())
    assert [author.name for author in history.authors] == ["author-a", "", "auteur-é"]


def test_bots_are_left_out(story):
    for name in ("updater[bot]", "release-bot", "nightly", "author-abbot"):
        story.append("Fix a crash", "app.py", author=f"{name} <{name}@example.invalid>")
    history = read_history(story.build(), settings=Settings(bots=("Nightly",)))
    assert history.changes.counted.tolist() == [True, False, False, False, True]
    assert history.commits.is_fix.tolist() == [False, False, False, False, True]
