"""The report's sections. To add one, add a file with a `TOPIC` and list it."""

from sim.balance.sections import (
    cards,
    causes,
    course,
    deal,
    decisions,
    difficulty,
    ladder,
    nightmares,
    policies,
    quality,
    rule_steps,
    skill_curve,
    variant,
)

ON_THE_GAME = (
    variant.TOPIC,
    ladder.TOPIC,
    skill_curve.TOPIC,
    quality.TOPIC,
    policies.TOPIC,
    causes.TOPIC,
    rule_steps.TOPIC,
    cards.TOPIC,
    difficulty.TOPIC,
)
ON_THE_SUBJECT = (decisions.TOPIC, course.TOPIC, nightmares.TOPIC, deal.TOPIC)
STUDIES = [study for topic in ON_THE_GAME + ON_THE_SUBJECT for study in topic.studies]

# These exhibits' findings may be headlines. A designer acts on them in this order: whether the
# difficulty is right, then the rule that sets it, and then what else to keep or to change.
HEADLINES = (
    "variant",
    "ladder",
    "nightmare_count",
    "variant_skill",
    "skill",
    "length",
    "discard_policies",
    "prophecy_policies",
    "sensitivity",
    "colour_changes",
    "difficulty",
    "cards",
)
