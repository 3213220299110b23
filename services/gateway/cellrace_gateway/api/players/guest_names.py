"""Made-up names for guests."""

import random

_MANNERS = (
    "Amber Bold Brisk Calm Clever Daring Eager Fair Gentle Golden Hardy Jolly Keen Lively Lucky "
    "Merry Nimble Patient Quiet Rapid Silver Sly Sunny Witty"
)
_ANIMALS = (
    "Badger Beaver Bison Crane Falcon Finch Fox Gecko Hare Heron Ibis Koala Lynx Marten Moose "
    "Otter Owl Panda Puffin Raven Seal Stoat Tiger Wren"
)


def made_up_name() -> str:
    manner, animal = random.choice(_MANNERS.split()), random.choice(_ANIMALS.split())
    return f"{manner} {animal} {random.randint(10, 99)}"
