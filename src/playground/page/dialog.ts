// The page's two ways to speak up: a dialog for what is to be read, and a bar for a short notice.
import { html, part } from "./dom.ts";
import type { Markup } from "./markdown.ts";

export function showDialog(title: string, ...content: Node[]): void {
    part("dialog-title", HTMLElement).textContent = title;
    const body = part("dialog-body", HTMLElement);
    body.replaceChildren(...content);
    part("dialog", HTMLDialogElement).showModal();
    body.scrollTo(0, 0);
    body.focus();
}

/** An empty text takes the notice away. */
export function showNotice(text: string, kind: "news" | "failure" = "news"): void {
    part("notice-text", HTMLElement).textContent = text;
    part("notice", HTMLElement).className = text ? kind : "";
}

export function causeOf(failure: unknown): string {
    return failure instanceof Error ? failure.message : String(failure);
}

export function showFailure(what: string, failure: unknown): void {
    showNotice(`${what}: ${causeOf(failure)}.`, "failure");
}

export function render(markup: Markup): Node {
    return typeof markup === "string"
        ? new Text(markup)
        : html(markup.tag, {}, ...markup.content.map(render));
}
