"""The choices of co-op and the expansions, as a prompt asks for them and a replay tells them."""

from collections.abc import Sequence

from sim.game.decisions import BY_NAME

# By decision, where {} is the choice; or by decision and choice.
SENTENCES: dict[str | tuple[str, str], str] = {
    "swap: give": "moves {} to the shared cards",
    "swap: take": "takes {} from the shared cards",
    "which copy": "uses the {} copy",
    ("which copy", "own"): "uses their own copy",
    ("which copy", "stored"): "uses the stored copy, which spends the treasure keeper",
    "claim": "claims the {} for the series",
    ("claim", "pass"): "takes no Door for the series",
    "incantation": "picks the {} in the Incantation",
    ("incantation", "pass"): "takes no Door in the Incantation",
    "put on top": "puts back on top {}",
    "put under": "puts under the deck {}",
    "escape": "escapes, discarding the whole hand",
    "build": "builds {}",
    "tower side": "puts it at the {} end of the row",
    "collapse": "loses {} from the row",
    ("collapse", "pass"): "keeps the Towers, so the Nightmare goes to Limbo",
    "cast": "casts {}",
    ("cast", "powerful punishment"): "casts powerful punishment, discarding the Nightmare unpaid",
    "swap goal": "swaps {}",
    "swap goal with": "  with {}",
    "reopen goal": "reopens {}",
    "pay for spell": "  removing {} from the discard pile",
    ("happy dream", "banish"): "uses the Happy Dream against a Premonition",
    ("happy dream", "foresee"): "uses the Happy Dream to look ahead",
    ("happy dream", "fetch"): "uses the Happy Dream to search the deck",
    "banish": "removes the Premonition '{}'",
    "purge": "discards {} from those seen",
    "fetch": "finds {}, to go on top after the shuffle",
    **{
        ("premonition", name): f"suffers the Premonition '{name}': {penalty}"
        for name, penalty in {
            "two red": "the deck's red Locations are discarded",
            "two blue": "two Keys are discarded from the deck",
            "two green": "a discarded Nightmare, if any, goes to Limbo",
            "two brown": "a Door is lost",
            "a pair": "one of a pair of Doors is lost",
            "three doors": "a fresh hand, and one more Premonition",
            "every colour": "the deck's Happy Dreams are discarded",
            "five doors": "two more Premonitions",
        }.items()
    },
    "forfeit key": "discards {} from the deck",
    "forfeit door": "sends the {} to Limbo",
    "rally": "rallies the Denizen by discarding {}",
    ("rally", "pass"): "discards the Denizen",
    "use denizen": "uses the {}",
    ("use denizen", "harpoon hunter"): "uses the harpoon hunter, to discard the Nightmares it sees",
    ("use denizen", "hammer bird"): "uses the hammer bird, discarding the Labyrinth's last colour",
    "trade: give": "  to trade {}",
    "trade: take": "  for {} from the discard pile",
    "store": "stores {} with the treasure keeper",
    "use mirror": "uses the mirror, so the Nightmare goes to Limbo unpaid",
    "door from": "takes the Door from {}",
    ("door from", "deck"): "takes the Door from the deck",
    "free": "frees {}",
    ("free", "accept"): "frees no catcher",
    "failsafe book": "spends a Failsafe Book to free {}",
    "charge incubus": "charges the Incubus, which stores Locations and costs a penalty",
    "use incubus": "has the Incubus discard the Nightmare unpaid",
}


QUESTIONS = {
    "play": "what to play or discard",
    "discard": "what to discard, since no card can be played",
    "prophecy discard": "what to discard in the Prophecy",
    "prophecy order": "which card to put back next, from the top down",
    "nightmare": "how to pay for the Nightmare",
    "door": "whether to open the Door",
    "draft": "which card to draft",
    "swap: give": "which of your own cards to swap for a shared one",
    "swap: take": "which shared card to take for it",
    "which copy": "which copy of the card to use",
    "claim": "which Door to claim for the series",
    "incantation": "which Door to take in the Incantation",
    "put on top": "which card to put on top next, from the top down",
    "put under": "which card to put under the deck next",
    "escape": "whether to escape, discarding the whole hand as your action",
    "build": "which Tower to build as your action",
    "tower side": "at which end of the row to put it",
    "collapse": "which Tower to lose to the Nightmare",
    "cast": "which spell to cast",
    "swap goal": "which Goal to move",
    "swap goal with": "which Goal to swap it with",
    "pay for spell": "which discard to remove for the spell",
    "happy dream": "whether to banish a Premonition, foresee seven cards, or fetch one",
    "banish": "which Premonition to remove",
    "purge": "which of the cards seen to discard",
    "fetch": "which card to bring to the top of the deck",
    "premonition": "which Premonition to suffer first",
    "forfeit key": "which Key the deck loses",
    "forfeit door": "which Door to send to Limbo",
    "rally": "which card to discard to rally the Denizen",
    "use denizen": "which Denizen to use",
    "trade: give": "which card to trade for a discarded one",
    "trade: take": "which discarded card to take",
    "store": "which card to store with the Treasure Keeper as your action",
    "use mirror": "whether to have the Mirror send the Nightmare to Limbo",
    "door from": "where to take the Door from",
    "free": "which catcher to free",
    "failsafe book": "which catcher to free with a Failsafe Book",
    "charge incubus": "whether to charge the Incubus, at the cost of a penalty",
    "use incubus": "whether to have the Incubus discard the Nightmare",
}


def sentences(decision: str, choices: Sequence[str]) -> list[str]:
    """For the choices of one decision that is made several times in a row, or once."""
    if decision == "draft":
        return (
            [f"player {player + 1} drafts {', '.join(choices[player::2])}" for player in range(2)]
            if len(choices) > 2
            else [f"drafts {', '.join(choices)}"]
        )
    told = [", ".join(choices)] if BY_NAME[decision].is_listed else choices
    return [(SENTENCES.get((decision, one)) or SENTENCES[decision]).format(one) for one in told]
