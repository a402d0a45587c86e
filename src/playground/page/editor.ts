// The editor, with the language server's hover and completion.
import {
    autocompletion,
    type CompletionContext,
    type CompletionResult,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentUnit } from "@codemirror/language";
import { lintGutter, lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import type { EditorState, Extension } from "@codemirror/state";
import {
    EditorView,
    highlightActiveLineGutter,
    highlightSpecialChars,
    hoverTooltip,
    keymap,
    lineNumbers,
    type Tooltip,
} from "@codemirror/view";
import type { Checker } from "./checker.ts";
import { html } from "./dom.ts";
import { highlighting } from "./highlight.ts";
import { positionOf, spanOf } from "./positions.ts";
import type { Hover, Input, Position } from "./protocol.ts";
import { inputOf, type Snippet } from "./snippet.ts";
import { snippetOf, undoableSettings } from "./state.ts";

// Each request copies the whole text, so beyond this only Ctrl+Space completes.
const MOST_TO_COMPLETE = 500_000;

function placeIn(state: EditorState, offset: number): Input & { position: Position } {
    return { ...inputOf(snippetOf(state)), position: positionOf(state.doc, offset) };
}

export function describe(
    helper: Checker,
    state: EditorState,
    offset: number,
): Promise<Hover | null> {
    return helper.ask("textDocument/hover", placeIn(state, offset));
}

// Nobody has asked for these two, so their failures stay quiet. The check reports its own.
async function hover(helper: Checker, state: EditorState, offset: number): Promise<Tooltip | null> {
    const found = await describe(helper, state, offset).catch(() => null);
    if (!found) return null;
    const { from, to } = spanOf(state.doc, found.range);
    const dom = html("pre", { class: "hover" }, found.contents.value);
    return { pos: from, end: to, create: () => ({ dom }) };
}

async function complete(helper: Checker, at: CompletionContext): Promise<CompletionResult | null> {
    const isWanted = at.state.doc.length <= MOST_TO_COMPLETE && at.matchBefore(/[\w.%]/);
    if (!at.explicit && !isWanted) return null;
    const found = await helper
        .ask("textDocument/completion", placeIn(at.state, at.pos))
        .catch(() => null);
    const first = found?.items[0];
    if (!first) return null;
    return {
        from: spanOf(at.state.doc, first.textEdit.range).from,
        options: found.items.map(({ label, detail }) => ({ label, detail })),
    };
}

export function createEditor(
    parent: HTMLElement,
    snippet: Snippet,
    helper: Checker,
    more: Extension,
): EditorView {
    // Tab is left to the browser, so that the keyboard is never trapped in the editor.
    return new EditorView({
        parent,
        doc: snippet.text,
        extensions: [
            more,
            undoableSettings(snippet),
            history(),
            highlighting,
            EditorView.lineWrapping,
            lintGutter(),
            lineNumbers(),
            highlightActiveLineGutter(),
            highlightSpecialChars(),
            bracketMatching(),
            indentUnit.of("    "),
            hoverTooltip((view, offset) => hover(helper, view.state, offset), {
                hideOnChange: true,
            }),
            autocompletion({ override: [(at) => complete(helper, at)], icons: false }),
            keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
            EditorView.contentAttributes.of({ "aria-label": "Code" }),
        ],
    });
}
