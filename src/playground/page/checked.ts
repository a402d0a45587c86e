// One checked state of the editor. Its places and fixes hold for that text alone.
import type { Diagnostic } from "@codemirror/lint";
import type { EditorState } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { changesOf, spanOf } from "./positions.ts";
import type { Edit, Finding, Range } from "./protocol.ts";
import { checkAlike, OWN_STEP } from "./state.ts";

/** The most characters in each part of an excerpt. */
const EXCERPT = 60;

export class Checked {
    readonly state: EditorState;
    readonly #view: EditorView;

    constructor(view: EditorView) {
        this.#view = view;
        this.state = view.state;
    }

    get isCurrent(): boolean {
        return checkAlike(this.state, this.#view.state);
    }

    apply(edits: Edit[]): void {
        if (!this.isCurrent || !edits[0]) return;
        this.#view.dispatch({
            changes: changesOf(this.state.doc, edits),
            selection: { anchor: spanOf(this.state.doc, edits[0].range).from },
            scrollIntoView: true,
            ...OWN_STEP,
        });
        this.#view.focus();
    }

    select(range: Range): void {
        if (!this.isCurrent) return;
        const { from, to } = spanOf(this.state.doc, range);
        this.#view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
        this.#view.focus();
    }

    /** From the start of the range to the end of that statement or line. */
    quote(range: Range): string {
        const rest = this.state.doc.line(range.start.line + 1).text.slice(range.start.character);
        return /^[^;]{0,120};?/.exec(rest)?.[0] ?? "";
    }

    /** The range's first line, cut to fit: what is before the range, in it, and after it. */
    excerpt(range: Range): [string, string, string] {
        const { from, to } = spanOf(this.state.doc, range);
        const line = this.state.doc.lineAt(from);
        const end = Math.min(to, line.to, from + EXCERPT);
        const before = this.state.sliceDoc(line.from, from).trimStart();
        const after = this.state.sliceDoc(end, line.to).trimEnd();
        return [
            before.length > EXCERPT ? `…${before.slice(-EXCERPT)}` : before,
            this.state.sliceDoc(from, end),
            after.length > EXCERPT ? `${after.slice(0, EXCERPT)}…` : after,
        ];
    }

    underlines(finding: Finding): Diagnostic[] {
        const actions = finding.fixes.map((fix) => ({
            name: `${fix.title} (${fix.isSafe ? "safe" : "unsafe"})`,
            markClass: fix.isSafe ? "safe" : "unsafe",
            apply: (): void => this.apply(fix.edits),
        }));
        return [finding.range, ...finding.marks].map((range) => ({
            ...spanOf(this.state.doc, range),
            severity: finding.severity === "note" ? "info" : finding.severity,
            message: finding.message,
            source: finding.rule,
            actions,
        }));
    }
}
