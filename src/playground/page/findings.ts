// A finding as a card: its message, notes, drawing and fixes.
import { drawConflict } from "./banks.ts";
import type { Checked } from "./checked.ts";
import { button, html } from "./dom.ts";
import type { Finding, Fix, Note, Range } from "./protocol.ts";
import { drawRace } from "./race.ts";

const SAFETY = {
    safe: "It cannot change what you meant.",
    unsafe: "It chooses among meanings, so read the result.",
};

function place(checked: Checked, range: Range): HTMLElement {
    const { line } = range.start;
    return button({ class: "link place" }, () => checked.select(range), `line ${line + 1}`);
}

function renderNote(checked: Checked, { isHelp, message, range }: Note): HTMLElement {
    const kind = isHelp ? "help" : "note";
    const words = html("span", {}, message, range && " · ", range && place(checked, range));
    return html("li", { class: kind }, html("b", {}, kind), words);
}

function renderFix(checked: Checked, fix: Fix): HTMLElement {
    const safety = fix.isSafe ? "safe" : "unsafe";
    return button(
        { class: `fix ${safety}`, title: SAFETY[safety] },
        () => checked.apply(fix.edits),
        html("b", {}, `${safety} fix`),
        " ",
        fix.title,
    );
}

function draw(checked: Checked, { witness, range, notes }: Finding): HTMLElement {
    if (!witness) {
        const [before, marked, after] = checked.excerpt(range);
        return html("pre", { class: "excerpt" }, before, html("mark", {}, marked), after);
    }
    if (witness.kind === "conflict") return drawConflict(witness);
    const cite = (at: Range): Node =>
        html("div", {}, html("code", {}, checked.quote(at)), place(checked, at));
    return drawRace(witness, cite(notes[0]?.range ?? range), cite(range));
}

export function renderFinding(
    checked: Checked,
    finding: Finding,
    explain: (rule: string) => void,
): HTMLElement {
    const { severity, rule, notes, fixes } = finding;
    return html(
        "li",
        { class: `card finding ${severity}` },
        html(
            "div",
            { class: "heading" },
            html("b", { class: "severity" }, severity),
            place(checked, finding.range),
            button({ class: "link rule", title: "Explain this rule" }, () => explain(rule), rule),
        ),
        html("p", { class: "message" }, finding.message),
        draw(checked, finding),
        notes.length > 0 &&
            html("ul", { class: "notes" }, ...notes.map((note) => renderNote(checked, note))),
        fixes.length > 0 &&
            html("div", { class: "fixes" }, ...fixes.map((fix) => renderFix(checked, fix))),
    );
}
