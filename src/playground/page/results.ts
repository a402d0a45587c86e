// Checks the editor's text whenever it has changed, and shows the outcome beside it.
import { setDiagnostics } from "@codemirror/lint";
import type { EditorView } from "@codemirror/view";
import { Checked } from "./checked.ts";
import { Checker } from "./checker.ts";
import { causeOf, render, showDialog, showFailure } from "./dialog.ts";
import { button, part } from "./dom.ts";
import { renderFinding } from "./findings.ts";
import { renderLayouts } from "./fragments.ts";
import { parseMarkdown } from "./markdown.ts";
import type { Outcome } from "./protocol.ts";
import { inputOf } from "./snippet.ts";
import { settings, snippetOf } from "./state.ts";
import { conclude, type Status } from "./summary.ts";

// In milliseconds: the pause in typing that starts a check, and how long the check of an older text
// may then hold it up.
const PAUSE = 150;
const PATIENCE = 1000;

export class Results {
    readonly #view: EditorView;
    readonly #helper: Checker;
    // A worker of its own, so that a long check does not hold up hover and completion.
    readonly #checker = new Checker();
    #timer = 0;
    #layouts = new Map<string, HTMLDetailsElement>();

    constructor(view: EditorView, helper: Checker) {
        this.#view = view;
        this.#helper = helper;
    }

    checkSoon(pause = PAUSE): void {
        part("results", HTMLElement).ariaBusy = "true";
        clearTimeout(this.#timer);
        this.#timer = window.setTimeout(() => void this.#check(), pause);
    }

    async #check(): Promise<void> {
        const checked = new Checked(this.#view);
        const snippet = snippetOf(checked.state);
        if (!snippet.text.trim()) {
            this.#showNothing({
                kind: "empty",
                headline: "Nothing to check",
                detail: "Type or paste code, or choose an example.",
            });
            return;
        }
        await this.#checker.finishWithin(PATIENCE);
        try {
            const outcome =
                checked.isCurrent && (await this.#checker.ask("check", inputOf(snippet)));
            if (outcome && checked.isCurrent) this.#show(checked, outcome);
        } catch (failure) {
            if (!checked.isCurrent) return;
            const detail = `The cause: ${causeOf(failure)}. Your text is safe, and the next edit is checked afresh.`;
            this.#showNothing(
                { kind: "error", headline: "Not checked", detail },
                button({}, () => this.checkSoon(), "Try again"),
            );
        }
    }

    #showStatus({ kind, headline, detail }: Status, actions: HTMLElement[]): void {
        part("status", HTMLElement).className = kind;
        part("verdict", HTMLElement).textContent = headline;
        part("coverage", HTMLElement).textContent = detail;
        part("status-actions", HTMLElement).replaceChildren(...actions);
        part("results", HTMLElement).ariaBusy = "false";
    }

    #showNothing(status: Status, ...actions: HTMLElement[]): void {
        this.#view.dispatch(setDiagnostics(this.#view.state, []));
        part("findings", HTMLElement).replaceChildren();
        this.#showLayouts([]);
        this.#showStatus(status, actions);
    }

    #show(checked: Checked, { findings, summary, matrixOpcodes }: Outcome): void {
        const underlines = findings.flatMap((finding) => checked.underlines(finding));
        this.#view.dispatch(setDiagnostics(this.#view.state, underlines));
        part("findings", HTMLElement).replaceChildren(
            ...findings.map((each) => renderFinding(checked, each, (rule) => this.#explain(rule))),
        );
        this.#showLayouts(matrixOpcodes);
        this.#showStatus(
            conclude(summary, checked.state.field(settings).language),
            summary.safeFixes
                ? [button({ class: "safe" }, () => this.#repair(checked), "Apply all safe fixes")]
                : [],
        );
    }

    // A card that stays keeps its drawing, and whether it is open.
    #showLayouts(opcodes: string[]): void {
        this.#layouts = new Map(
            opcodes.map((opcode, index) => {
                const known = this.#layouts.get(opcode);
                const card = known ?? renderLayouts(this.#helper, opcode);
                if (!known) card.open = index === 0;
                return [opcode, card];
            }),
        );
        part("layouts", HTMLElement).replaceChildren(...this.#layouts.values());
    }

    #repair(checked: Checked): void {
        this.#checker.ask("repair", inputOf(snippetOf(checked.state))).then(
            (edits) => checked.apply(edits),
            (failure: unknown) => showFailure("Nothing was fixed", failure),
        );
    }

    #explain(rule: string): void {
        this.#helper.ask("explain", { rule }).then(
            (page) => showDialog(rule, ...parseMarkdown(page ?? "").map(render)),
            (failure: unknown) => showFailure("The rule cannot be shown", failure),
        );
    }
}
