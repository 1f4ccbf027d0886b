"""What verbs, adjectives and nouns say of their clauses and objects."""

from typing import NamedTuple

from ccds_spark.inference.signatures.polarity import DOWN, FLAT, UP, Polarity
from ccds_spark.inference.signatures.tables import each, listed


class Attitude(NamedTuple):
    """What a predicate says of its complement: that it is true, false, or neither (None)."""

    complement: Polarity = UP
    affirmed: bool | None = None
    negated: bool | None = None  # when the predicate itself is negated


_FACTIVE = Attitude(UP, True, True)
GOING_ON = Attitude(UP, True)  # Whoever began to write a book was writing it, and no more.
PLAIN = Attitude()
VERDICT = Attitude(FLAT)
"""For an adjective or a noun that is in no table: *it is rude to talk loudly*."""

THAT_CLAUSES = {
    **each("know, realize, realise, learn, discover, notice, remember, recall, forget", _FACTIVE),
    **each("recognize, recognise, understand, reveal, aware, find_out", _FACTIVE),
    **each("regret, glad, happy, sad, sorry, surprised, proud, odd", Attitude(FLAT, True, True)),
    **each("prove, show, confirm, demonstrate, see, clear, obvious, certain", Attitude(UP, True)),
    **each("deny, doubt, dispute, unlikely, doubtful", Attitude(DOWN)),
    "impossible": Attitude(DOWN, False),
    **each("wonder, ask", Attitude(FLAT)),
    **each("likely, possible, probable, sure, confident, evident", PLAIN),
}

INFINITIVES = {
    **each("manage, bother, dare, happen, remember, get, succeed", Attitude(UP, True, False)),
    **each("begin, start, continue", GOING_ON),
    **each("become, remain, keep, enjoy, finish, proceed, go_on, end_up, use", Attitude(UP, True)),
    **each("fail, forget, neglect", Attitude(DOWN, False, True)),
    **each("refuse, decline, avoid, refrain, unable, incapable", Attitude(DOWN, False)),
    **each("regret, admit", Attitude(FLAT, True, True)),
    **each("deny, hate, reluctant, unwilling, afraid, impossible", Attitude(DOWN)),
    **each("stop, quit, cease, give_up", Attitude(FLAT)),
    **each("able, capable, about, likely, sure, certain, possible, ready, willing, eager", PLAIN),
}
"""For a complement with no subject of its own: *failed to open*, *kept running*."""

OBJECT_CONTROL = {
    **each("force, compel, cause, make, see, watch, hear", Attitude(UP, True)),
    **each("know, show, prove, find, use", Attitude(UP, True)),  # "is known to cause"
    **each("prevent, stop, keep", Attitude(DOWN, False)),
    **each("forbid, prohibit, ban, bar, discourage, dissuade, warn", Attitude(DOWN)),
}
"""For a complement whose subject is the verb's object: *forced him to leave*."""

TRUTH = {**each("true, case, fact", True), **each("false, untrue", False)}
"""As in *it is true that*."""

CONTENT_NOUNS = listed("""
    claim, belief, idea, rumour, rumor, myth, theory, hope, fear, suggestion, allegation,
    possibility, chance, assumption, notion, view, impression, hypothesis, case, situation
""")
"""A *that* clause after one of these is its content, and is not asserted."""

DEPICTIONS = listed("""
    picture, painting, drawing, image, statue, model, story, idea, dream, talk, rumour, rumor,
    risk, threat, danger, chance, possibility, prospect, fear, hope, promise
""")
"""What one of these is *of* need not exist."""

CONSENTS = listed("consent, permission, approval, authorisation, authorization")
"""What may be done *with* one of these may not be allowed without it."""

VIEWPOINTS = listed("view, mind, eye, knowledge, estimation, case, proposal, plan, assumption")
"""One of these, before a clause, hedges it: *in his view*, *under the proposal*."""

IMAGINED_PLACES = listed("""
    theory, principle, dream, opinion, imagination, fantasy, fiction, legend, myth, story, tale,
    novel, film, movie, scenario
""")
"""What holds *in* one of these need not hold."""

PRIVATIVES = listed("""
    free, devoid, empty, short, absence, lack, ban, prohibition, failure, refusal, inability,
    afraid, allergic, immune, protect, protection, abstain
""")
"""What follows *of*, *from*, *on* or *to* after one of these is downward."""

JUDGING_VERBS = listed("hate, dislike, detest, fear, oppose, prefer, reject, give_up, quit")
"""Their indefinite objects are flat: whoever hates cold coffee may love coffee."""

DOWNWARD_VERBS = listed(
    "lack, ban, forbid, prohibit, outlaw, prevent, avoid, refuse, deny, exclude"
)
"""Their indefinite objects are downward."""

INTENSIONAL_VERBS = DOWNWARD_VERBS | listed("""
    want, need, seek, imagine, expect, wish, hope, dream, advertise, wait, await, anticipate,
    predict, forecast, plan, propose, promise, offer, owe, order, demand, request, require, fear,
    recommend, suggest, consider, suspect, allege, threaten, risk, fake, cancel, postpone, avert,
    escape, rule_out, call_off
""")
"""Their indefinite objects need not exist."""

PROSPECTS = listed("likely, unlikely, possible, impossible, probable, imminent, necessary")
"""Their indefinite subjects need not exist."""

LIGHT_VERBS = listed("do, make, take, give, perform")
"""Their object may name what is done: *do a dance*."""

FULL_VERBS = {"do": "perform/VERB", "have": "possess/VERB"}
"""A store has no evidence for these two, so another verb's stands in."""

AS_PREPOSITIONS = {
    "have": "with", "hold": "holding", "carry": "carrying", "wear": "wearing", "ride": "riding"
}  # fmt: skip
"""These say what *be* says with a preposition: *has a hat*, *is with a hat*."""

OPTIONAL_PREPOSITIONS = {
    "ride": listed("on, in"),
    "climb": listed("up"),
    **each("jump, leap, cross", listed("over")),
    **each("meet, consult", listed("with")),
    **each("fight, battle, protest", listed("against")),
    **each("escape, flee, depart", listed("from")),
}
"""These verbs mean the same with an object as with the preposition: *rides (on) a horse*."""

RECIPROCAL = {
    **each("marry, meet, border, resemble, equal, adjoin", listed(", to, with")),
    **each("collide, compete, cooperate, converse, chat, merge, overlap, coincide", listed("with")),
    **each("similar, equivalent, identical, adjacent, parallel, related, married", listed("to")),
    **each("differ, different, distinct", listed("from")),
}
"""Their subject may change places with their object (""), or the noun of these prepositions."""

TAKING_CONTENTS = listed("""
    eat, drink, sip, swallow, consume, pour, spill, add, serve, order, buy, sell, steal, bring,
    carry, hold, have, take, give, get, send, deliver, offer, want, need, contain
""")
"""What these do to a container, they do to what is in it, unlike *break* and *open*."""

AIMED_VERBS = listed("""
    look, stare, gaze, glance, peer, point, aim, throw, toss, hurl, shoot, fire, kick, swing, wave,
    shout, yell, scream, bark, growl, smile, laugh, watch, see, hear
""")
"""After these, *at* may name a target or its place, and not where the subject is."""

IDIOMATIC_VERBS = listed("""
    back, break, burn, call, check, chop, close, cut, drink, fill, give, hold, kneel, lie, make,
    set, show, shut, sit, slow, stand, tear, wash, wind, work, write
""")
"""Their particles are no directions, so none has an opposite: *burn up*, *burn down*."""

CHANGES = listed("rise, fall, increase, decrease, drop, decline, change")
"""These nouns are verbs too: *there was a rise in prices* says that prices rose."""

PLAIN_PARTICIPLES = listed("make, design, build, use, suit, intend, paint, dye, color, colour")
"""Their phrases hold of their noun too: a hat made for rain is a hat for rain."""

LABILE_VERBS = listed("""
    break, shatter, crack, split, tear, bend, open, close, shut, melt, freeze, boil, burn, dry,
    sink, spill, roll, bounce, spin, explode, dissolve, grow, shrink, increase, decrease, change,
    crash, move, start, stop, end, drop, spread, double
""")
"""Their object may be their subject: she broke the window, so the window broke."""
