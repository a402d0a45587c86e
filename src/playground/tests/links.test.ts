// Links, examples and reloads, none of which may cost the user's text.
import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { pack } from "../page/packing.ts";
import { choose, linkTo, pageTest, paste, SERVED, settled, textOf } from "./browser.ts";

const MINE = "// mine, 我的 😀\nadd.s32 a, b, c;";

function settingsOf(page: Page): Promise<string[]> {
    return Promise.all(["#language", "#target"].map((id) => page.locator(id).inputValue()));
}

async function packed(text: string): Promise<string> {
    return `#v1=${await pack(new TextEncoder().encode(text))}`;
}

pageTest(
    "a copied link brings the text and the settings to another tab",
    async (page) => {
        await choose(page, "example", "A DCU mask");
        await page.locator("#performance").check();
        await paste(page, MINE);
        await choose(page, "language", "CUDA C++");
        await page.getByRole("button", { name: "Copy link" }).click();
        await page.getByText("The link is copied").waitFor();
        const other = await page.context().newPage();
        await other.goto(await page.evaluate(() => navigator.clipboard.readText()));
        await other.getByText("我的").waitFor();
        assert.equal(await textOf(other), MINE);
        assert.deepEqual(await settingsOf(other), ["cu", "dcu-wave64"]);
        assert.ok(await other.locator("#performance").isChecked());
    },
    { permissions: ["clipboard-read", "clipboard-write"] },
);

pageTest("one undo takes back an example or a link, with its settings", async (page) => {
    await choose(page, "target", "sm_90a");
    await paste(page, MINE);
    await choose(page, "example", "A DCU mask");
    await page.getByRole("button", { name: "Undo" }).click();
    assert.deepEqual([await textOf(page), ...(await settingsOf(page))], [MINE, "ptx", "sm_90a"]);
    await page.goto(SERVED + (await linkTo({ language: "rs", text: "// theirs" })));
    await page.getByText("theirs").waitFor();
    await page.locator(".cm-content").press("Control+z");
    assert.deepEqual([await textOf(page), ...(await settingsOf(page))], [MINE, "ptx", "sm_90a"]);
});

pageTest(
    "a reload keeps the edits to a link's text",
    async (page) => {
        await page.getByText("theirs").waitFor();
        await paste(page, MINE);
        await page.reload();
        assert.equal(await settled(page), "No problems");
        assert.equal(await textOf(page), MINE);
    },
    { url: SERVED + (await linkTo({ text: "// theirs" })) },
);

pageTest("a link that cannot be opened says why, and leaves the text", async (page) => {
    await paste(page, MINE);
    for (const [fragment, cause] of [
        [(await linkTo({ text: "ret;" })).slice(0, -3), "it is damaged"],
        [await packed(" ".repeat(5_000_000)), "more than 1 MB"],
        ["#v1=%%%", "it is damaged"],
        ["#v2=abc", "not made by this version"],
        [await packed('{"language": "constructor", "text": ""}'), "it is damaged"],
    ] as const) {
        await page.goto(SERVED + fragment);
        await page.getByRole("alert").getByText(cause).waitFor();
        await page.reload();
        await page.getByRole("alert").getByText(cause).waitFor();
        assert.equal(await textOf(page), MINE);
        await page.getByRole("button", { name: "Dismiss" }).click();
    }
});

pageTest(
    "a link's unknown target is named, and can be changed",
    async (page) => {
        await page.getByText('unknown target "sm_8"').waitFor();
        assert.equal(await choose(page, "target", "sm_80"), "No problems");
    },
    { url: SERVED + (await linkTo({ text: "ret;", target: "sm_8" })) },
);

pageTest("a text that is too long for a link or a reload is not lost", async (page) => {
    const line = `// ${"x".repeat(1000)}\n`;
    assert.equal(await paste(page, `${line.repeat(6000)}ret; // last`), "No problems");
    await page.getByRole("button", { name: "Copy link" }).click();
    await page.getByRole("alert").getByText("at most 1 MB").waitFor();
    const asked = page.waitForEvent("dialog");
    await page.close({ runBeforeUnload: true });
    await (await asked).dismiss();
    await page.getByText("// last").waitFor();
});
