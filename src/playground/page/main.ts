// Puts the page together, and sees to it that the user's text is never lost.
import { EditorView, keymap, type ViewUpdate } from "@codemirror/view";
import { Checker } from "./checker.ts";
import { causeOf, showDialog, showFailure, showNotice } from "./dialog.ts";
import { html, part } from "./dom.ts";
import { keepDraft, loadDraft } from "./draft.ts";
import { createEditor, describe } from "./editor.ts";
import { EXAMPLES } from "./examples.ts";
import { guessLanguage } from "./guess.ts";
import { readLink, writeLink } from "./link.ts";
import { Results } from "./results.ts";
import { checkAlike, replaceSnippet, snippetOf } from "./state.ts";
import { connectToolbar, listTargets, updateToolbar } from "./toolbar.ts";

const helper = new Checker();
const view = createEditor(part("editor", HTMLElement), loadDraft() ?? EXAMPLES[0].snippet, helper, [
    EditorView.updateListener.of(follow),
    keymap.of([{ key: "Mod-i", run: () => (explainAtCursor(), true) }]),
]);
const results = new Results(view, helper);

function setFragment(fragment: string): void {
    history.replaceState(null, "", fragment || location.href.split("#")[0]);
}

function follow({ startState, state }: ViewUpdate): void {
    if (checkAlike(startState, state)) return;
    // The address no longer tells the truth, and a reload must bring the draft back.
    if (location.hash) setFragment("");
    showNotice("");
    updateToolbar(state);
    results.checkSoon();
}

function explainAtCursor(): void {
    describe(helper, view.state, view.state.selection.main.from).then(
        (found) => {
            if (found) showDialog("At the cursor", html("pre", {}, found.contents.value));
            else
                showNotice("Put the cursor on a PTX instruction, register, directive or constant.");
        },
        (failure: unknown) => showFailure("Nothing can be explained", failure),
    );
}

async function openLink(): Promise<void> {
    const fragment = location.hash;
    if (!fragment) return;
    try {
        const snippet = await readLink(fragment);
        if (location.hash !== fragment) return;
        if (JSON.stringify(snippet) !== JSON.stringify(snippetOf(view.state)))
            view.dispatch(replaceSnippet(view.state, snippet));
        setFragment(fragment);
    } catch (failure) {
        const text = `This link cannot be opened: ${causeOf(failure)}. The editor's text is unchanged.`;
        showNotice(text, "failure");
    }
}

async function openFile(file: File): Promise<void> {
    const text = await file.text();
    if (text.includes("\0")) throw new Error("it is binary, or not saved as UTF-8");
    const old = snippetOf(view.state);
    const language = guessLanguage(text) ?? old.language;
    view.dispatch(replaceSnippet(view.state, { ...old, language, text }));
}

// Left alone, the editor would put the file into the middle of the text, and the browser would
// leave the page for it.
function takeDrop(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    const file = event.dataTransfer.files[0];
    if (event.type !== "drop" || !file) return;
    openFile(file).catch((failure: unknown) => showFailure(`${file.name} was not opened`, failure));
}

async function share(): Promise<void> {
    const { state } = view;
    const fragment = await writeLink(snippetOf(state));
    if (!checkAlike(state, view.state)) throw new Error("the text changed meanwhile");
    setFragment(fragment);
    try {
        await navigator.clipboard.writeText(location.href);
        showNotice("The link is copied. It holds the code itself, and nothing was uploaded.");
    } catch {
        showNotice(
            "The link is in the address bar. It holds the code itself, and nothing was uploaded.",
        );
    }
}

function onClick(id: string, act: () => void): void {
    part(id, HTMLButtonElement).addEventListener("click", act);
}

onClick("explain", explainAtCursor);
onClick(
    "share",
    () => void share().catch((failure: unknown) => showFailure("No link was made", failure)),
);
onClick("dismiss", () => showNotice(""));
onClick("licences", () =>
    showDialog("Licences", part("licence-texts", HTMLTemplateElement).content.cloneNode(true)),
);
addEventListener("dragover", takeDrop, { capture: true });
addEventListener("drop", takeDrop, { capture: true });
addEventListener("hashchange", () => void openLink());

keepDraft(() => snippetOf(view.state));
connectToolbar(view);
void openLink().then(() => results.checkSoon(0));
helper.ask("about", {}).then(
    ({ version, targets }) => {
        part("version", HTMLElement).textContent = version;
        listTargets(targets, view.state);
    },
    (failure: unknown) => showFailure("The targets cannot be listed", failure),
);
