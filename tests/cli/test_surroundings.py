"""No job is lost to its terminal, the user's matplotlib, the system's limits or Windows."""

import errno
import ntpath
import os
import re
import shutil
import subprocess
import sys
import threading
from collections import Counter
from contextlib import redirect_stderr
from pathlib import Path
from types import SimpleNamespace

import matplotlib as mpl
import pytest

import sim
from sim import files, parsing
from sim.runner import progress
from tests.support import FIXTURES
from tests.support.command import PROGRAM, fresh_process, onirim, refusal
from tests.support.mishaps import JOBS, after_chunks, finished, hurried, interrupted, resumed  # noqa: F401
from tests.support.plugins import write

pytestmark = pytest.mark.slow

FORMAT_1 = FIXTURES / "format-1"

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="POSIX descriptors and limits")


@posix_only
def test_a_job_in_latin_1_with_no_standard_error_and_foreign_matplotlib_settings():
    Path("accents.toml").write_text('name = "Żółw"\nbase = "basic"', encoding="utf-8")
    write("matplotlibrc", "text.usetex: True\ntext.latex.preamble: \\nonsense")
    done = subprocess.run(
        ["sh", "-c", '"$0" run accents.toml -n 20 --seed 1 --out a 2>&-', PROGRAM],
        env=os.environ | {"PYTHONIOENCODING": "latin-1", "MPLBACKEND": "not-installed"},
        stdout=subprocess.PIPE,
    )
    assert done.returncode == 0
    assert done.stdout.decode("latin-1").startswith("\\u017bó\\u0142w, base rules")
    assert sim.load("a").summary.strategy.item() == "Żółw"


@posix_only
def test_the_exit_status_is_right_when_nobody_reads_the_error():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as broken:
        assert subprocess.run([PROGRAM, "docs", "no-such-page"], stderr=broken).returncode == 2


def broken_pipe(*_):
    raise BrokenPipeError(errno.EPIPE, "Broken pipe")


@pytest.mark.parametrize(
    "stream",
    [None, SimpleNamespace(write=broken_pipe, flush=broken_pipe, isatty=bool)],
    ids=["absent", "broken"],
)
def test_the_progress_bar_cannot_stop_a_job(stream, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    with redirect_stderr(stream):
        assert sim.run("basic", games=20, seed=1).complete


def test_plots_neither_take_nor_change_the_users_settings():
    result = sim.load(FORMAT_1 / "run")
    plain = result.plot("doors").png()
    with mpl.rc_context({"text.usetex": True, "axes.facecolor": "black", "savefig.bbox": "tight"}):
        before = mpl.rcParams.copy()
        assert result.plot("doors").png() == plain
        assert dict.items(mpl.rcParams) == dict.items(before)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_whose_name_is_no_text_can_be_plotted():
    recipe = write(os.fsdecode(b"caf\xe9.toml"), 'base = "basic"')
    assert sim.compare(recipe, "basic", games=5, seed=1).plot("forest").png()


def allow_threads(monkeypatch, count):
    start, started = threading.Thread.start, []

    def limited(thread):
        if len(started) == count:
            raise RuntimeError("can't start new thread")
        started.append(thread)
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", limited)
    return started


def test_workers_beyond_the_cores_cost_no_threads(monkeypatch):
    allow_threads(monkeypatch, os.cpu_count())
    assert sim.run("basic", games=20, seed=1, workers=1024, progress=False).complete


def test_a_refused_thread_is_explained(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    started = allow_threads(monkeypatch, 3)
    with pytest.raises(sim.RunError, match="only 3 of 8 threads; give fewer --workers"):
        sim.run("basic", games=20, seed=1)
    for thread in started:
        thread.join(10)
        assert not thread.is_alive()


@pytest.mark.usefixtures("hurried")
def test_a_job_that_runs_out_of_memory_can_be_finished(monkeypatch):
    after_chunks(monkeypatch, 3, lambda: bytearray(sys.maxsize))
    outcome = onirim(f"{JOBS['run']} --seed 1 --out broken")
    assert outcome.status == 1
    assert re.search(r"out of memory.*\n  onirim resume broken", outcome.err)
    assert resumed("broken") == finished(JOBS["run"])


@posix_only
def test_new_leaves_no_file_on_a_full_disk():
    import resource

    import sim.plugins.templates  # noqa: F401

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        outcome = onirim("new mine.py")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert outcome.status == 1
    assert "cannot write to mine.py" in outcome.err
    assert not any(Path().iterdir())


def printed_commands(text):
    return re.findall(r"(?m)(?:^  |: )onirim (.*)$", text)


@pytest.mark.usefixtures("hurried")
def test_a_quoted_path_survives_resuming_and_replaying(monkeypatch):
    write("a,b;c/mix.toml", 'base = "first-fit"')
    stopped = interrupted(monkeypatch, "run 'basic:discard=\"a,b;c/mix.toml\"' -n 3000", "./-a")
    (resume,) = printed_commands(stopped.err)
    (replay,) = printed_commands(onirim(resume).out)
    assert "Lost (" in onirim(replay).out


def test_a_file_named_like_an_option_is_printed_as_a_path():
    check, _ = printed_commands(onirim("new -- -mine.toml").out)
    assert check == "check ./-mine.toml"


@pytest.mark.usefixtures("hurried")
def test_a_recipe_is_played_under_the_rules_that_it_was_made_for():
    result = sim.load(shutil.copytree(FORMAT_1 / "tune", "-a"))
    result.summary["rules"] = "nightmares=9, hand_size=6"
    (play,) = printed_commands(str(result))
    found = onirim(f"{play} -n 5 --json").json
    assert found["rules"] == str(sim.rules(nightmares=9, hand_size=6))


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        (r"C:\results\run-1", r"C:\results\run-1"),
        (r"C:\My Games\it's", r'''"C:\My Games\it's"'''),
        ("R&D\\", r'"R&D\\"'),
        (r'basic:discard="a,b\mine.py"', r'"basic:discard=""a,b\mine.py"""'),
    ],
)
def test_windows_commands_are_quoted_for_its_shell(word, typed, monkeypatch):
    monkeypatch.setattr(parsing, "sys", SimpleNamespace(platform="win32"))
    assert parsing.command("run", word) == f"onirim run {typed}"


@pytest.mark.usefixtures("hurried")
def test_a_folder_on_another_drive_resumes(monkeypatch, tmp_path):
    write("project/mix.toml", 'base = "basic"')
    monkeypatch.chdir("project")
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "relpath", lambda to, at: ntpath.relpath(f"C:{to}", f"D:{at}"))
        interrupted(monkeypatch, "run mix.toml -n 3000", "../broken")
    monkeypatch.chdir(tmp_path)
    assert sim.resume("broken").complete


@pytest.mark.usefixtures("hurried")
def test_a_job_goes_on_while_its_partial_summary_is_open(monkeypatch):
    replace, refused = Path.replace, []

    def as_on_windows(path, target):
        if target.name == "summary.partial.csv" and target.exists():
            refused.append(target)
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    monkeypatch.setattr(files, "RETRY_SECONDS", ())
    finished(JOBS["run"])
    assert refused


def refuse_replacing(monkeypatch, suffix, times):
    """Refuse the first few renames onto each file with a suffix, as a virus scanner would."""
    replace, tries = os.replace, Counter()

    def scanned(path, target):
        tries[target] += 1
        if str(target).endswith(suffix) and tries[target] <= times:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(path, target)

    monkeypatch.setattr(os, "replace", scanned)
    monkeypatch.setattr(files, "RETRY_SECONDS", (0,))


@pytest.mark.usefixtures("hurried")
@pytest.mark.parametrize(("job", "suffix", "times"), [("run", "", 1), ("run", ".npz", 5)])
def test_a_refused_rename_does_not_end_a_job(job, suffix, times, monkeypatch):
    whole = finished(JOBS[job])
    refuse_replacing(monkeypatch, suffix, times)
    assert finished(JOBS[job], "scanned") == whole


@pytest.mark.usefixtures("hurried")
def test_a_checkpoint_that_is_always_refused_ends_the_job(monkeypatch):
    monkeypatch.setattr("sim.runner.checkpoints.MOST_REFUSALS", 2)
    refuse_replacing(monkeypatch, ".npz", 10**6)
    outcome = onirim(f"{JOBS['run']} --out a")
    assert outcome.status == 1
    assert "cannot write to a/checkpoints/stage-00000.npz: Access is denied" in outcome.err


def test_numba_without_its_compiler_points_to_interpret():
    outcome = fresh_process("run learned -n 1", env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert "--interpret" in outcome.err


@posix_only
@pytest.mark.parametrize(
    "line",
    [
        "play --save loop.json",
        "play loop.json",
        "run -n 1 --out loop.json",
        "run -n 1 --rules loop.json",
        "resume loop.json",
        f"play {FIXTURES / 'saved-game-1.json'} --save loop.json",
    ],
)
def test_a_link_to_itself_is_refused(line):
    Path("loop.json").symlink_to("loop.json")
    assert "loop.json" in refusal(line)


@pytest.mark.parametrize(
    "line",
    ["run {}", "run --set {}=1", "run --set coop={}", "run -n {}", "run --rules {}", "{}"],
)
def test_a_long_name_is_not_echoed_whole(line):
    assert len(refusal(line.format("x" * 100_000))) < 700


@pytest.mark.parametrize(
    ("setting", "advice"),
    [("colours", "`onirim rules` lists them"), ("hand", "did you mean 'hand_size'?")],
)
def test_only_a_close_name_is_suggested(setting, advice):
    assert refusal(f"run --set {setting}=5").endswith(advice)
