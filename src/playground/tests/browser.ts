// Drives the built page in Chromium. Every test also fails if the page makes a request, breaks its
// own policy or throws.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { after, test } from "node:test";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { writeLink } from "../page/link.ts";
import type { Snippet } from "../page/snippet.ts";
import { serve } from "../tools/server.ts";

export const ROOT = resolve("../..");
export const PAGE = resolve(ROOT, "build/release/playground.html");

const program = process.env.CHROMIUM ?? "chromium";
const browser = await chromium.launch({
    executablePath: execFileSync("which", [program], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
});
const { server, url: served } = await serve(PAGE, 0);
export const SERVED = served;
after(async () => {
    await browser.close();
    server.close();
});

interface Setup extends BrowserContextOptions {
    url?: string;
    /** The console messages that are no failure. */
    expected?: RegExp;
}

export function pageTest(
    name: string,
    body: (page: Page) => Promise<void>,
    setup: Setup = {},
): void {
    const { url = SERVED, expected, ...options } = setup;
    test(name, async () => {
        const context = await browser.newContext(options);
        const troubles: string[] = [];
        context.on("request", (request) => {
            const isOwn = request.isNavigationRequest() && request.url() === url.split("#")[0];
            if (!isOwn && !/^(blob|data):/.test(request.url())) troubles.push(request.url());
        });
        context.on("weberror", (failure) => troubles.push(failure.error().message));
        context.on("console", (message) => troubles.push(message.text()));
        try {
            const page = await context.newPage();
            await page.goto(url);
            await settled(page);
            await body(page);
            assert.deepEqual(
                troubles.filter((trouble) => !expected?.test(trouble)),
                [],
            );
        } finally {
            await context.close();
        }
    });
}

/** Waits for the check of the present text, and returns its verdict. */
export async function settled(page: Page): Promise<string> {
    await page.locator("#results[aria-busy=false]").waitFor({ state: "attached" });
    return await page.locator("#verdict").innerText();
}

export async function choose(page: Page, control: string, label: string): Promise<string> {
    await page.locator(`#${control}`).selectOption({ label });
    return await settled(page);
}

/** `key` selects what the text replaces. */
export async function paste(page: Page, text: string, key = "Control+a"): Promise<string> {
    await page.locator(".cm-content").press(key);
    await page.locator(".cm-content").evaluate((editor, pasted) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", pasted);
        editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }, text);
    return await settled(page);
}

/** Of a text that is short enough for the editor to show whole. */
export async function textOf(page: Page): Promise<string> {
    return (await page.locator(".cm-line").allTextContents()).join("\n");
}

export async function texts(page: Page, selector: string): Promise<string[]> {
    return await page.locator(selector).allTextContents();
}

export function linkTo(snippet: Partial<Snippet>): Promise<string> {
    return writeLink({ language: "ptx", target: "", performance: false, text: "", ...snippet });
}
