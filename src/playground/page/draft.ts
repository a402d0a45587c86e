// Keeps the tab's text over a reload.
import { parseSnippet, type Snippet } from "./snippet.ts";

const KEY = "ptx-tidy draft";

export function loadDraft(): Snippet | undefined {
    try {
        return parseSnippet(sessionStorage.getItem(KEY) ?? "");
    } catch {
        return undefined;
    }
}

/** Returns false if the browser allows no storage, or not that much. */
function saveDraft(snippet: Snippet): boolean {
    try {
        sessionStorage.setItem(KEY, JSON.stringify(snippet));
        return true;
    } catch {
        return false;
    }
}

/** Saves when the user leaves the tab, since at each key a long text would slow the typing. */
export function keepDraft(current: () => Snippet): void {
    document.addEventListener("visibilitychange", () => saveDraft(current()));
    addEventListener("beforeunload", (event) => {
        if (!saveDraft(current())) event.preventDefault();
    });
}
