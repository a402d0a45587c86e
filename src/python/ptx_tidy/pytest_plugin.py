"""`pytest --ptx-tidy` checks each kernel that Triton compiles, and fails the test that has a fault.

The process that runs a test puts a record of each kernel on the test's report. pytest-xdist
carries reports to the main process, so the summary is made from them alone.
"""

from __future__ import annotations

import functools
from collections import deque
from collections.abc import Generator
from typing import Any, TypedDict

import pytest

from ._kernel import KernelError, explain_refusal, inspect
from ._program import CheckError
from ._triton_hooks import Compiled, add_observer, remove_observer

OUTSIDE = "outside any test"


class Record(TypedDict):
    """Of one kernel, in the plain types that pytest-xdist can send."""

    is_checked: bool
    test: str
    failure: str  # all the text, or ""
    findings: list[str]  # a line for each
    gaps: list[str]


def make_record(compiled: Compiled) -> Record:
    record = Record(is_checked=False, test=OUTSIDE, failure="", findings=[], gaps=[])
    try:
        kernel = inspect(compiled, {})
    except CheckError as problem:
        # The same tests may run on another maker's GPU.
        if compiled.ptx is None:
            record["gaps"] = [str(problem)]
        else:
            record["failure"], record["findings"] = str(problem), [str(problem)]
        return record
    record["is_checked"] = kernel.report.summary.files > 0
    record["failure"] = "" if kernel.report.clean else str(KernelError(kernel))
    record["findings"] = [str(each) for each in kernel.report.errors + kernel.report.warnings]
    record["gaps"] = list(kernel.gaps)
    return record


def count_kernels(count: int) -> str:
    return f"{count} kernel{'' if count == 1 else 's'}"


class Plugin:
    def __init__(self) -> None:
        self.pending: deque[Record] = deque()  # that no report has yet; any thread may add one
        self.outside: list[Record] = []  # compiled on import, say
        self.records: list[Record] = []
        self.has_failed = False

    def on_kernel(self, compiled: Compiled) -> None:
        self.pending.append(make_record(compiled))

    def explain(self, refused: Compiled) -> Exception | None:
        return explain_refusal(refused, {})

    def take_pending(self) -> list[Record]:
        return [self.pending.popleft() for _ in range(len(self.pending))]

    def keep(self, records: list[Record], may_fail: bool = False) -> None:
        self.records += records
        self.has_failed |= not may_fail and any(each["failure"] for each in records)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logstart(self) -> None:
        self.outside += self.take_pending()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, Any, None]:
        records = self.take_pending()
        for record in records:
            record["test"] = item.nodeid
        # Of the kernels with the same findings, as the autotuner makes them, one is enough.
        failures = {tuple(each["findings"]): each["failure"] for each in records if each["failure"]}
        text = "\n\n".join(failures.values())
        if text and (not call.excinfo or call.excinfo.errisinstance(pytest.skip.Exception)):
            fail = functools.partial(pytest.fail, text, pytrace=False)
            call.excinfo = pytest.CallInfo.from_call(fail, call.when).excinfo
        report = (yield).get_result()
        report.ptx_tidy = records
        # The test has also failed by itself, perhaps through this very fault.
        if text and text not in report.longreprtext:
            report.sections.append(("ptx-tidy", text))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.keep(getattr(report, "ptx_tidy", []), may_fail=hasattr(report, "wasxfail"))

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        # Each process imports the same files, and so compiles the same kernels outside them.
        self.outside += self.take_pending()
        outside = getattr(node, "workeroutput", {}).get("ptx_tidy", [])
        self.outside += [each for each in outside if each not in self.outside]

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        self.outside += self.take_pending()
        getattr(session.config, "workeroutput", {})["ptx_tidy"] = self.outside
        self.keep(self.outside)
        if self.has_failed and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.section("ptx-tidy")
        for text, colour in summarise(self.records):
            terminalreporter.line(text, **{colour: True})


def summarise(records: list[Record]) -> list[tuple[str, str]]:
    """Lines, each with its colour."""
    faulty = [each for each in records if each["failure"]]
    lines = []
    for each in faulty:
        shown = [each["failure"]] if each["test"] == OUTSIDE else each["findings"]
        lines += [(f"{each['test']}: {text}", "red") for text in shown]
    lines += [(gap, "yellow") for each in records for gap in each["gaps"]]
    lines = list(dict.fromkeys(lines))

    checked = [each for each in records if each["is_checked"]]
    if not checked:
        cause = "" if records else ": Triton compiled none in the process of a test"
        return [*lines, (f"No kernel was checked{cause}.", "yellow")]
    counts = {
        "with findings": sum(bool(each["failure"]) for each in checked),
        "only in part": sum(bool(each["gaps"]) for each in checked),
        "more not at all": len(records) - len(checked),
    }
    details = "".join(f", {count} {words}" for words, count in counts.items() if count)
    colour = "red" if faulty else "yellow" if details else "green"
    return [*lines, (f"Checked {count_kernels(len(checked))}{details or ': no problems'}.", colour)]


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("ptx-tidy").addoption(
        "--ptx-tidy",
        action="store_true",
        help="check each kernel that Triton compiles; a finding fails the test that compiled it",
    )


# This early, since a conftest.py may compile kernels.
@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    if early_config.known_args_namespace.ptx_tidy:
        start(early_config)


# A worker of pytest-xdist, or a conftest.py, may get the option only now.
def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("ptx_tidy") and not config.pluginmanager.has_plugin("ptx-tidy-run"):
        start(config)


def start(config: pytest.Config) -> None:
    plugin = Plugin()
    add_observer(plugin)
    config.add_cleanup(functools.partial(remove_observer, plugin))
    config.pluginmanager.register(plugin, "ptx-tidy-run")
