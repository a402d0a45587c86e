// The controls above the editor, which follow its state and change it.
import { undo, undoDepth } from "@codemirror/commands";
import type { EditorState } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { html, part } from "./dom.ts";
import { EXAMPLES } from "./examples.ts";
import type { Target } from "./protocol.ts";
import { type Language, LANGUAGES } from "./snippet.ts";
import { changeSettings, replaceSnippet, settings } from "./state.ts";

const example = part("example", HTMLSelectElement);
const language = part("language", HTMLSelectElement);
const target = part("target", HTMLSelectElement);
const performance = part("performance", HTMLInputElement);
const undoButton = part("undo", HTMLButtonElement);

export function updateToolbar(state: EditorState): void {
    const chosen = state.field(settings);
    const shown = EXAMPLES.find(
        ({ snippet: { text } }) =>
            text.length === state.doc.length && text === state.doc.toString(),
    );
    example.value = shown?.title ?? "";
    language.value = chosen.language;
    // A link may name a target that is not listed.
    if (![...target.options].some((option) => option.value === chosen.target))
        target.append(new Option(chosen.target));
    target.value = chosen.target;
    performance.checked = chosen.performance;
    undoButton.ariaDisabled = String(!undoDepth(state));
}

export function listTargets(targets: Target[], state: EditorState): void {
    const groups = new Map<string, HTMLElement>();
    for (const { name, generation } of targets) {
        const group = groups.get(generation) ?? html("optgroup", { label: generation });
        groups.set(generation, group);
        group.append(new Option(name));
    }
    target.length = 1;
    target.append(...[...groups.values()].reverse());
    updateToolbar(state);
}

export function connectToolbar(view: EditorView): void {
    example.append(...EXAMPLES.map(({ title }) => new Option(title)));
    language.append(...Object.entries(LANGUAGES).map(([value, name]) => new Option(name, value)));
    example.addEventListener("change", () => {
        const chosen = EXAMPLES.find(({ title }) => title === example.value);
        if (chosen) view.dispatch(replaceSnippet(view.state, chosen.snippet));
    });
    for (const control of [language, target, performance])
        control.addEventListener("change", () => {
            const chosen = {
                language: language.value as Language,
                target: target.value,
                performance: performance.checked,
            };
            view.dispatch(changeSettings(chosen));
        });
    undoButton.addEventListener("click", () => undo(view));
    updateToolbar(view.state);
}
