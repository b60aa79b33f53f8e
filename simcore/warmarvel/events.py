"""The events that WarMarvel tells, besides those of every game. Columns and rows count from 0.

    start    figure, x, y, health, arrives   set-up, once for each figure; it is off the table until round `arrives`
    arrived  figure, x, y, health            a late figure comes in as its team's turn begins
    routed   figure                          it leaves the table, in a scenario where a team falls with its leader
    turn     team, member, round             a team begins its turn; `member` counts allied teams one by one
    act      figure, action, deed, target    an action begins; what follows, up to the next act or turn, belongs to it.
                                             The actions: pass, move, help, escape, heal, attack, mass assault.
                                             `deed` and `target` are -1 where there is none
    join     figure, deed                    a teammate spends its action on the mass assault
    sneak    figure, target, deed            a sneak is tried: two rolls follow, then its `use`
    roll     figure, role, dice, pips, total The roles: hit, dodge, damage, resist, sneak, notice, escape, hold. A total
                                             is told only if it counts, so a miss has no damage roll. An area attack
                                             tells its one hit and damage roll again, with any extra dice, for each
                                             figure caught; `against` is the other figure in the roll
    moved    figure, x, y, flying            it moved, charged, was pushed, took off, landed or fell
    held     figure, target                  the target is now grappled
    freed    figure                          it is no longer grappled
    healed   figure, target, gained, health  by Heal or by Help; or, before a turn's first act, by Regenerate
    run      figure                          it moves as part of the `after move` attack whose act comes next
    also     figure, target                  a further target of an attack that has several; each has its own `use`
    immune   figure                          the attack hit it and did nothing, so its `use` counts as a miss
    afflicted  figure, target, deed, dice, pips, turns, drain     the deed's stat is changed by so much for so long

`harm` also has the target's `health` afterwards (0 is knocked out, -1 is dead), and is told only if health is lost.
`use` is told for every deed: attacks, Help, Escape, Heal, sneaks, and defences that replace a pool. An area attack is
one use, which hits if it hits anyone.
"""
