"""Advice, stat cards, and what is said of powers that are not simulated."""

import pytest

import warbalance as wb
from tests.analysis.questions.teams import QUICK, team
from warbalance.games.wargames.show.stat_cards import REMINDERS
from warbalance.views.document import Cards


def advice(mine, theirs=None):
    rosters = [team("Ox", **mine), *([] if theirs is None else [team("Foe", **theirs)])]
    return [each["kind"] for each in wb.check(*rosters).to_dict()["advice"] if each["figure"] == "Ox"]


def cards(*rosters):
    parts = (part for section in wb.check(*rosters).document().sections for part in section.parts)
    return {card.name: card for part in parts if isinstance(part, Cards) for card in part.cards}


@pytest.mark.parametrize(
    ("kind", "mine", "theirs", "remedy"),
    [
        ("out of reach", {"movement": "4F"}, {}, {"skills": "Reach range 0"}),
        ("out of reach", {"skills": "Blast 3D"}, {"movement": 0}, {"movement": 1}),
        ("cannot be hurt", {"armor": "25D"}, {}, {"skills": "Mental Blast 4D"}),
        ("cannot be hurt", {"armor": "11D"}, {}, {"skills": "Melee 4D pierce 8D"}),
        ("cannot be hurt", {"skills": "Immune physical"}, {}, {"skills": "KO 3D vs willpower"}),
        ("idle weakness", {"weaknesses": "fire +1D"}, {"skills": "KO 3D tag fire"}, {"skills": "Blast 3D tag fire"}),
        ("idle weakness", {"weaknesses": "mental +1D"}, {}, {"skills": "Mental Blast 3D"}),
        ("idle power", {"skills": "Immune Blast"}, {}, {"skills": "Gun 3D"}),
        ("outclassed skill", {"skills": "Blast 5D; Blast 4D tag fire"}, {}, {"weaknesses": "fire +2D"}),
        ("outclassed skill", {"skills": "Blast 5D; Melee 4D+1"}, {}, {"skills": "Immune Blast"}),
    ],
)
def test_advice_is_given_until_the_enemy_has_the_remedy(kind, mine, theirs, remedy):
    assert advice(mine, theirs) == [kind]
    assert advice(mine, remedy) == []


def test_an_immunity_that_lapses_does_not_put_a_figure_past_harm():
    assert advice({"skills": "Immune physical unless attacking"}, {}) == []


@pytest.mark.parametrize(
    ("skills", "outclassed"),
    [
        ("Melee 3D", 1),
        ("Grapple 4D", 1),
        ("Blast 4D; Gun 4D", 1),
        ("Blast 4D; Blast 4D range 3 uses 1", 1),
        ("Danger Sense 3D", 1),
        ("Grapple 3D lasts escape", 0),
        ("Melee 3D+3", 0),  # a lower mean than Strength, but never a low roll
        ("Melee 3D after move", 0),
        ("Blast 6D uses 1; Blast 4D", 0),
        ("Blast 6D range 3; Blast 4D", 0),
        ("Blast 6D; Mental Blast 2D", 0),
        ("Blast 6D; Blast 2D targets 2; Blast 2D pierce 1D", 0),
    ],
)
def test_outclassed_skills(skills, outclassed):
    assert advice({"skills": skills}) == ["outclassed skill"] * outclassed


def test_cards_have_boxes_and_plain_words():
    collection = cards("paragons")
    bracken, murmur = collection["Old Bracken"], collection["Doctor Murmur"]
    assert (len(collection), list(bracken.boxes)) == (24, ["4", "3", "2", "1"])
    assert "roll Dexterity 3D+1 against Dexterity. A hit deals 5D against Armor less 1D." in bracken.entries[0].words
    assert [entry.boxes for entry in murmur.entries if entry.title.startswith("Lullaby")] == [1]


def test_war_games_cards_show_the_dial_and_explain_its_abilities():
    collection = cards("ember-marches")
    assert {entry.title for card in collection.values() for entry in card.entries} == set(REMINDERS)
    assert len(collection["Walking Bastion"].tables) > 1


def test_every_bundled_figure_has_words_for_each_skill():
    for card in cards("warmarvel").values():
        assert all(entry.words.endswith(".") and "None" not in entry.words for entry in card.entries)


@pytest.mark.parametrize("question", ["match", "leaders", "tournament", "odds", "replay", "check"])
def test_every_result_names_what_it_did_not_simulate(question):
    options = QUICK | {"battles": 5} if question in ("match", "leaders", "tournament") else {}
    result = getattr(wb, question)(team("Seer", skills="Mind Control: Unsimulated"), team("Ox"), **options)
    assert result.to_dict()["unsimulated"] == [{"team": "Seer", "figure": "Seer", "power": "Mind Control"}]
    assert "Mind Control (Seer of Seer)" in str(result)
