"""Each verb writes the same bytes for the same seed. A change here is a change of behaviour."""

import hashlib
import json

import pytest

from tests.support import FIXTURES
from tests.support.command import csvs, onirim
from tests.support.mishaps import hurried  # noqa: F401

pytestmark = pytest.mark.slow

BOX = "rules=base,all,all+coop,incubus-true-dreamwalker,towers-hard+book-hard+crossroads-hard"
CLOSED = "--rules all+coop --set open_hands=false"
WRITING = {
    "run": "run expert -n 2000 --per-game",
    "run closed": f"run expert {CLOSED} -n 300 --per-game",
    "compare": "compare basic tabletop first-fit -n 1000 --per-game",
    "explain": "compare basic --baseline expert --explain -n 300",
    "explain box": "compare first-fit --baseline expert --explain -n 100 --rules all",
    "sweep": f"sweep {BOX} --strategy random --strategy first-fit --strategy expert -n 500",
    "tune": "tune expert --generations 2 -n 40 --test-games 200",
    "sweep learned": f"sweep {BOX} --strategy learned -n 200",
    "master": "run master -n 40 --per-game",
    "master closed": f"run master:effort=0.5 {CLOSED} -n 4 --per-game",
    "report": "report --quick -n 100",
}
PRINTING = {
    "replay": "replay expert --game 0..9",
    "replay box": "replay random --rules all+coop --game 0..29",
    "replay events": "replay expert --rules all --game 0..9 --json",
    "replay incubus": "replay expert --rules incubus-apprentice --game 0..9",
    "review": "replay basic --csv --game 0..9",
    "review box": "replay expert --csv --rules all --game 0..2",
    "advise": "advise --played-by expert --rules all+coop --turn 20 --strategy expert -n 100",
}
PINS = FIXTURES.with_name("pinned_tables.json")


def digests(name):
    if name in PRINTING:
        outcome = onirim(f"{PRINTING[name]} --seed 7")
        files = {"output": outcome.out.encode()}
    else:
        outcome = onirim(f"{WRITING[name]} --seed 7 --out result")
        files = csvs("result")
    assert outcome.status == 0, outcome.err
    return {file: hashlib.sha256(data).hexdigest()[:12] for file, data in sorted(files.items())}


@pytest.mark.parametrize("name", WRITING | PRINTING)
@pytest.mark.usefixtures("hurried")
def test_the_bytes_are_unchanged(name, request):
    found, pinned = digests(name), json.loads(PINS.read_text())
    if request.config.getoption("--pin"):
        PINS.write_text(json.dumps(pinned | {name: found}, indent=1) + "\n")
        pytest.skip("pinned anew")
    assert found == pinned[name]
