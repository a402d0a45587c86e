"""What a check found: the command's JSON, as frozen objects."""

from __future__ import annotations

import json
from dataclasses import dataclass, fields
from typing import Any, Literal


@dataclass(frozen=True)
class Place:
    """Lines and columns count from 1, columns in characters. The end is exclusive."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@dataclass(frozen=True)
class Frame:
    """A source line that PTX was compiled from. The column is 0 if it is unknown."""

    file: str
    line: int
    column: int


@dataclass(frozen=True)
class Note:
    kind: Literal["note", "help"]
    message: str
    place: Place | None
    source: tuple[Frame, ...]

    def __str__(self) -> str:
        return f"{f'{self.place}: ' if self.place else ''}{self.kind}: {self.message}"


@dataclass(frozen=True)
class Edit:
    """Puts the text in the place."""

    place: Place
    text: str


@dataclass(frozen=True)
class Fix:
    title: str
    safe: bool
    edits: tuple[Edit, ...]


@dataclass(frozen=True)
class Diagnostic:
    severity: Literal["error", "warning", "note"]
    rule: str
    message: str
    place: Place
    targets: tuple[str, ...]
    notes: tuple[Note, ...]
    fixes: tuple[Fix, ...]  # alternatives, the best first
    source: tuple[Frame, ...]  # the innermost first
    count: int  # of its copies in compiled code
    factor: float | None  # of what an access costs, over the least

    def __str__(self) -> str:
        return f"{self.place}: {self.severity}: {self.message} [{self.rule}]"


@dataclass(frozen=True)
class Summary:
    """How much was checked, and how much was not."""

    files: int
    files_skipped: int
    modules: int
    asm_statements: int
    asm_skipped: int
    kernels: int
    kernels_skipped: int
    missing_includes: int
    baselined: int


@dataclass(frozen=True)
class Report:
    diagnostics: tuple[Diagnostic, ...]
    summary: Summary
    remarks: tuple[str, ...]  # the lines on the command's standard error

    @property
    def errors(self) -> tuple[Diagnostic, ...]:
        return tuple(each for each in self.diagnostics if each.severity == "error")

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        return tuple(each for each in self.diagnostics if each.severity == "warning")

    @property
    def clean(self) -> bool:
        """No error and no warning. Races and deadlocks are warnings."""
        return not self.errors and not self.warnings

    def __str__(self) -> str:
        lines = []
        for diagnostic in self.diagnostics:
            lines.append(str(diagnostic))
            lines += [f"  {note}" for note in diagnostic.notes]
            lines += [f"  fix: {fix.title}" for fix in diagnostic.fixes]
        return "\n".join([*lines, *self.remarks])


def pick(kind: type[Any], value: dict[str, Any]) -> dict[str, Any]:
    return {field.name: value[field.name] for field in fields(kind)}


def read_place(value: dict[str, Any]) -> Place:
    return Place(**pick(Place, value))


def read_source(value: dict[str, Any]) -> tuple[Frame, ...]:
    return tuple(Frame(**pick(Frame, frame)) for frame in value.get("source", ()))


def read_note(value: dict[str, Any]) -> Note:
    place = read_place(value) if "file" in value else None
    return Note(value["kind"], value["message"], place, read_source(value))


def read_fix(value: dict[str, Any]) -> Fix:
    edits = tuple(Edit(read_place(edit), edit["text"]) for edit in value["edits"])
    return Fix(value["title"], value["safe"], edits)


def read_diagnostic(value: dict[str, Any]) -> Diagnostic:
    return Diagnostic(
        severity=value["severity"],
        rule=value["rule"],
        message=value["message"],
        place=read_place(value),
        targets=tuple(value["targets"]),
        notes=tuple(map(read_note, value["notes"])),
        fixes=tuple(map(read_fix, value["fixes"])),
        source=read_source(value),
        count=value["count"],
        factor=value.get("factor"),
    )


def read_report(output: str, remarks: str) -> Report:
    value = json.loads(output)
    return Report(
        tuple(map(read_diagnostic, value["diagnostics"])),
        Summary(**pick(Summary, value["summary"])),
        tuple(remarks.splitlines()),
    )
