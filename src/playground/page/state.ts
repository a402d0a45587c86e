// The settings live in the editor's state beside the text, so that one undo brings back both.
import { invertedEffects, isolateHistory } from "@codemirror/commands";
import {
    EditorState,
    type Extension,
    StateEffect,
    StateField,
    type TransactionSpec,
} from "@codemirror/state";
import { guessLanguage } from "./guess.ts";
import type { Settings, Snippet } from "./snippet.ts";

const choose = StateEffect.define<Settings>();

export const settings = StateField.define<Settings>({
    create: () => ({ language: "ptx", target: "", performance: false }),
    update: (old, change) => change.effects.findLast((effect) => effect.is(choose))?.value ?? old,
});

function settingsOf({ language, target, performance }: Settings): Settings {
    return { language, target, performance };
}

// A paste that leaves nothing of the old text brings its own language.
const followPaste = EditorState.transactionFilter.of((change) => {
    if (!change.isUserEvent("input.paste")) return change;
    let keepsText = false;
    change.changes.iterGaps((from, _, length) => {
        keepsText ||= /\S/.test(change.startState.sliceDoc(from, from + length));
    });
    const old = change.startState.field(settings);
    const language = !keepsText && guessLanguage(change.newDoc.toString());
    return language && language !== old.language
        ? [change, changeSettings({ ...old, language })]
        : change;
});

export function undoableSettings(first: Settings): Extension {
    return [
        followPaste,
        settings.init(() => settingsOf(first)),
        invertedEffects.of((change) =>
            change.effects.some((effect) => effect.is(choose))
                ? [choose.of(change.startState.field(settings))]
                : [],
        ),
    ];
}

export function snippetOf(state: EditorState): Snippet {
    return { ...state.field(settings), text: state.doc.toString() };
}

/** Whether a check of the one holds for the other. */
export function checkAlike(a: EditorState, b: EditorState): boolean {
    return a.doc === b.doc && a.field(settings) === b.field(settings);
}

/** A step of its own in the history, however soon the user types on. */
export const OWN_STEP = { annotations: isolateHistory.of("full") };

export function changeSettings(chosen: Settings): TransactionSpec {
    return { effects: choose.of(settingsOf(chosen)), ...OWN_STEP };
}

export function replaceSnippet(state: EditorState, snippet: Snippet): TransactionSpec {
    return {
        ...changeSettings(snippet),
        changes: { from: 0, to: state.doc.length, insert: snippet.text },
        selection: { anchor: 0 },
        scrollIntoView: true,
    };
}
