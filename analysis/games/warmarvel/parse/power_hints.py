"""These recipes suggest how to write a power that a designer calls by its name in a comic."""

from difflib import get_close_matches
from typing import NamedTuple

from ....inputs.values import normalized


class Recipe(NamedTuple):
    power: str
    value: str
    also: str  # other names for it, separated by commas
    key: str = "skills"

    def offer(self, label: str) -> str:
        if self.key != "skills":
            return f'not a skill but {self.key} = "{self.value}"'
        return f'"{label}: {self.value}"'


RECIPES = (
    Recipe("Healing factor", "Regenerate 1 revives", "regen, immortal, resurrection, recovery, self repair"),
    Recipe("Claws", "Melee strength+2D pierce 1D", "talons, fangs, bite, blade, katana"),
    Recipe("Hand weapon", "Melee strength+1D", "sword, axe, hammer, club, staff, martial arts, punch"),
    Recipe("Webs", "Grapple 5D range 3 lasts escape", "web, webbing, net, entangle, lasso, snare, bolas, vines"),
    Recipe("Sixth sense", "Danger Sense 4D", "sense, senses, precognition, radar, foresight"),
    Recipe("Agility", "Boost dodge +1D", "acrobatics, reflexes, evasion, dodge, shrinking, shrink"),
    Recipe("Force field", "Boost armor +3D team within 1", "barrier, bubble, ward, field"),
    Recipe("Shield", "Boost armor +2D against Blast", "bulletproof, deflection, block, parry"),
    Recipe("Thrown shield", "Blast 4D range 4 targets 3", "shield throw, ricochet, boomerang, multishot, volley"),
    Recipe("Invulnerability", "Boost armor +3D against physical", "invulnerable, toughness, steel skin, armor"),
    Recipe("Phasing", "Immune physical unless attacking", "phase, intangible, intangibility, ghost, mist form"),
    Recipe("Rage", "Boost strength +1D per wound", "berserk, berserker, fury, anger, frenzy, growth"),
    Recipe("Last stand", "Boost damage +2D when wounded", "desperation, cornered"),
    Recipe("Feels no pain", "Immune wounded", "unstoppable, relentless, painless, pain"),
    Recipe("Power theft", "Afflict strength -2D lasts 3 drain", "absorb, absorption, drain, leech, steal, mimic"),
    Recipe("Poison", "Afflict strength -1D lasts 3 tag poison", "venom, toxin, disease, weaken, curse"),
    Recipe("Blinding flash", "Afflict hit -2D lasts 1 range 4 radius 1", "blind, dazzle, fog, smoke, darkness"),
    Recipe("Ice", "Afflict dexterity -1D lasts 2 range 4 tag cold", "freeze, frost, cold, slow"),
    Recipe("Telepathy", "Mental Blast 4D", "psychic, psionic, psi, telepath, mind blast"),
    Recipe("Mind control", "KO 4D vs willpower range 4 recharge 2", "hypnosis, sleep, stun, paralysis, possession"),
    Recipe("Mind shield", "Immune mental", "mindless, mental shield, psychic shield, robot, android"),
    Recipe("Telekinesis", "Move Opponent 5D range 5 distance 3", "magnetism, push, throw, wind, knockback, gravity"),
    Recipe("Weather control", "Attack Area 5D radius 1 recharge 1 tag lightning", "storm, weather, lightning"),
    Recipe("Energy beam", "Blast 5D range 8 tag energy", "laser, beam, ray, optic, bolt, heat vision, energy, bow"),
    Recipe("Flames", "Attack Area 4D range 3 tag fire", "fire, flame, fireball, breath, pyrokinesis"),
    Recipe("Fireproof", "Immune fire", "resistance, resistant, resist"),
    Recipe("Bomb", "Attack Area 7D radius 1 uses 1", "grenade, missile, explosion, nova, rocket"),
    Recipe("Super speed", "Actions 2", "speed, speedster, haste, boss, extra action, extra attack"),
    Recipe("Pounce", "Melee strength+1D after move", "leap, lunge, dive, blink strike, hit and run"),
    Recipe("Invisibility", "Boost dodge +3D unless attacking", "invisible, cloak, camouflage"),
    Recipe("Stealth", "Sneak 4D", "ambush, hide, disguise, shapeshifting, shapeshift"),
    Recipe("Illusions", "Confuse 4D", "illusion, decoy, hologram"),
    Recipe("Fear", "Boost hit -1D enemies within 2", "terror, dread, intimidate, hex, jinx"),
    Recipe("Inspiration", "Boost hit +1D allies within 2", "inspire, tactics, command, rally, luck"),
    Recipe("Stretching", "Reach range 3", "stretch, elastic, elasticity, tentacles, whip"),
    Recipe("Flight", "4F", "fly, flying, wings, jetpack, levitation", key="movement"),
    Recipe("Teleportation", "5T", "teleport, blink, portal", key="movement"),
    Recipe("Super strength", "6D", "strength, might, strong", key="strength"),
    Recipe("Duplicates", "4", "swarm, clones, duplication, summon, minions", key="count"),
)
_BY_NAME = {normalized(name): recipe for recipe in RECIPES for name in (recipe.power, *recipe.also.split(","))}


def is_known(written: str) -> bool:
    return normalized(written) in _BY_NAME


def nearest(written: str) -> Recipe | None:
    """Find a recipe by the whole name, then by one of its words, the last first, and then by a near spelling."""
    spellings = [normalized(each) for each in (written, *reversed(written.replace("-", " ").split()))]
    close = (name for each in spellings for name in get_close_matches(each, _BY_NAME, n=1, cutoff=0.8))
    found = next((each for each in spellings if each in _BY_NAME), None) or next(close, None)
    return _BY_NAME[found] if found else None
