// The page's readers of links, Markdown and pasted code, which need no browser.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { test } from "node:test";
import { guessLanguage } from "../../page/guess.ts";
import { readLink, writeLink } from "../../page/link.ts";
import { type Markup, parseMarkdown } from "../../page/markdown.ts";
import { LANGUAGES, type Snippet } from "../../page/snippet.ts";

/** The same texts in every run, each of up to 40 of the pieces. */
function randomTexts(count: number, pieces: string[]): string[] {
    let state = 1;
    const below = (limit: number): number => (state = (state * 48271) % 2147483647) % limit;
    return Array.from({ length: count }, () =>
        Array.from({ length: below(40) }, () => pieces[below(pieces.length)]).join(""),
    );
}

function filesIn(folder: string): [string, string][] {
    return readdirSync(folder, { recursive: true, encoding: "utf8" })
        .filter(extname)
        .map((name) => [name, readFileSync(join(folder, name), "utf8")]);
}

function snippet(text: string): Snippet {
    return { language: "cu", target: "sm_90a", performance: true, text };
}

function wordsOf(markup: Markup): string {
    return typeof markup === "string" ? markup : markup.content.map(wordsOf).join("");
}

test("a link carries any text", async () => {
    const pieces = ["a", "\0", "\r", "\n", '"', "\\", "#", "%", "我", "😀", "\ud83d", "\ufeff"];
    for (const text of randomTexts(100, pieces))
        assert.deepEqual(await readLink(await writeLink(snippet(text))), snippet(text));
});

test("no link is made that could not be opened", async () => {
    const text = "x".repeat(999_900);
    assert.equal((await readLink(await writeLink(snippet(text)))).text, text);
    await assert.rejects(writeLink(snippet(text + "x".repeat(100))), /at most 1 MB/);
});

test("a link with any one character changed or cut off never gives another text", async () => {
    const mine = snippet("// mine, 我的 😀\nadd.s32 a, b, c;");
    const link = await writeLink(mine);
    for (let i = 0; i < link.length; i++) {
        const start = link.slice(0, i);
        await assert.rejects(readLink(start));
        for (const other of "A_9%")
            assert.deepEqual(
                await readLink(start + other + link.slice(i + 1)).catch(() => mine),
                mine,
            );
    }
});

test("the rules' pages keep no mark of Markdown outside their code", () => {
    const prose = (markup: Markup): string[] =>
        typeof markup === "string"
            ? [markup]
            : ["pre", "code"].includes(markup.tag)
              ? []
              : markup.content.flatMap(prose);
    const pages = filesIn("../../docs/rules");
    assert.ok(pages.length > 50);
    for (const [name, page] of pages)
        for (const piece of parseMarkdown(page).flatMap(prose))
            assert.doesNotMatch(piece, /`|\*\*|\]\(|^#|^\||\n- /, name);
});

test("no Markdown loses a word", () => {
    const marks = ["\n", "\n\n", " ", "# ", "- ", "|", "\\|", "`", "\n```\n", "[", "](x)", "---"];
    const digits = (text: string): string => text.replace(/\D/g, "");
    for (const text of randomTexts(5000, [...marks, ..."12345"]))
        assert.equal(digits(parseMarkdown(text).map(wordsOf).join("")), digits(text), text);
});

test("the language of each sample is told, whatever its line ends", () => {
    const samples = [...filesIn("examples"), ...filesIn("../../testdata/check")].filter(
        ([name]) => extname(name).slice(1) in LANGUAGES,
    );
    assert.ok(samples.length > 100);
    for (const [name, text] of samples)
        for (const end of ["\n", "\r\n", "\r"])
            assert.equal(guessLanguage(text.replaceAll("\n", end)), extname(name).slice(1), name);
});

test("comments and prose tell no language", () => {
    const lines = ["// import os\n", "# .version 8.0\n", "; asm(\n", "import this file\n", "\n"];
    for (const text of randomTexts(200, lines)) {
        assert.equal(guessLanguage(text), undefined);
        assert.equal(guessLanguage(`${text}add.s32 a, b, c;`), "ptx");
    }
});
