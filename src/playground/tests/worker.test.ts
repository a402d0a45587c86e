// A worker that hangs or crashes, which the tests bring about from inside it.
import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { pageTest, paste, settled, textOf } from "./browser.ts";

/** Each worker does that at its next request. */
async function spoil(page: Page, how: "hang" | "trap" | "overflow"): Promise<void> {
    assert.equal(page.workers().length, 2);
    for (const worker of page.workers())
        await worker.evaluate((fault) => {
            self.postMessage = (): void => {
                while (fault === "hang");
                if (fault === "overflow") self.postMessage("");
                throw new WebAssembly.RuntimeError("unreachable");
            };
        }, how);
}

pageTest(
    "a crash is reported, and the next check has a new worker",
    async (page) => {
        await spoil(page, "trap");
        assert.equal(await paste(page, "ret;"), "Not checked");
        assert.match(await page.locator("#coverage").innerText(), /crashed.*unreachable/);
        assert.equal(await page.locator(".finding").count(), 0);
        await page.getByRole("button", { name: "Try again" }).click();
        assert.equal(await settled(page), "No problems");
    },
    { expected: /unreachable/ },
);

pageTest(
    "an overflow of the stack is named",
    async (page) => {
        await spoil(page, "overflow");
        assert.equal(await paste(page, "ret;"), "Not checked");
        assert.match(await page.locator("#coverage").innerText(), /nested too deeply/);
    },
    { expected: /call stack/ },
);

pageTest("a hang is ended after the limit, with a message", async (page) => {
    await page.clock.install();
    await spoil(page, "hang");
    await page.locator(".cm-content").press("Space");
    await page.clock.runFor(1000);
    await page.clock.runFor(21_000);
    assert.equal(await settled(page), "Not checked");
    assert.match(await page.locator("#coverage").innerText(), /stopped after 20 seconds/);
    assert.equal(await paste(page, "ret;"), "No problems");
});

pageTest(
    "during a hang the editor works, and an edit does not wait for the limit",
    async (page) => {
        await page.clock.install();
        await spoil(page, "hang");
        await page.locator(".cm-content").press("Space");
        await page.clock.runFor(1000);
        page.setDefaultTimeout(15_000);
        assert.equal(await paste(page, "ret;"), "No problems");
        assert.equal(await textOf(page), "ret;");
    },
);
