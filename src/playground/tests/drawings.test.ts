// The drawings, read back from the page.
import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { choose, pageTest, paste, textOf, texts } from "./browser.ts";

/** The row and the column of each, among the rows and columns of `grid`. */
function cellsOf(page: Page, marked: string, grid: string): Promise<number[][]> {
    return page.evaluate(
        (selectors) => {
            const [cells = [], all = []] = selectors.map((each) => [
                ...document.querySelectorAll(each),
            ]);
            const along = (cell: Element, axis: string): number =>
                [...new Set(all.map((each) => each.getAttribute(axis)))].indexOf(
                    cell.getAttribute(axis),
                );
            return cells.map((cell) => [along(cell, "y"), along(cell, "x")]);
        },
        [marked, grid],
    );
}

pageTest("a race shows its two threads, their instructions and their places", async (page) => {
    await choose(page, "example", "A race");
    assert.deepEqual(await texts(page, ".thread b"), ["thread 63", "thread 64"]);
    assert.deepEqual(await texts(page, ".thread code"), [
        "ld.shared.u32 %word, [%other+508];",
        "st.shared.u32 [%own], %word;",
    ]);
    assert.deepEqual(await texts(page, ".memory"), ["tile+256"]);
    assert.deepEqual(await cellsOf(page, ".block :is(.earlier, .later)", ".block .idle"), [
        [1, 31],
        [2, 0],
    ]);
});

pageTest("a race in a Python string is drawn with the lines of that file", async (page) => {
    await choose(page, "example", "A race");
    const module = await textOf(page);
    await choose(page, "language", "Python");
    await paste(page, `import cupy\nPTX = """\n${module}"""`);
    assert.deepEqual(await texts(page, ".thread .place"), ["line 23", "line 22"]);
});

pageTest("a bank conflict shows each lane in its bank and wavefront", async (page) => {
    await choose(page, "example", "A bank conflict");
    const cells = await cellsOf(page, ".served rect", ".plain rect, .served rect");
    // The first two rows are those of the lanes and the banks.
    assert.deepEqual(
        cells,
        Array.from({ length: 32 }, (_, lane) => [2 + (lane >> 2), (lane * 8) % 32]),
    );
    await paste(page, (await textOf(page)).replace("%t, 32,", "%t, 128,"));
    assert.equal(await page.locator(".banks .row").count(), 32);
});

pageTest(
    "fragments are drawn for each matrix instruction, and a lane can be marked",
    async (page) => {
        await choose(page, "example", "Fragment layouts");
        const a = page.getByRole("group", { name: "The layout of a" });
        await a.waitFor();
        const row = await a
            .locator("tr")
            .nth(1 + 9)
            .locator("td")
            .allTextContents();
        assert.deepEqual(row, ["4:1", "5:1", "6:1", "7:1", "4:3", "5:3", "6:3", "7:3"]);
        await page.getByLabel("Mark lane").fill("5");
        assert.deepEqual(await a.locator(".chosen").allTextContents(), [
            "5:0",
            "5:2",
            "5:1",
            "5:3",
        ]);
        await a.getByText("31:3", { exact: true }).hover();
        assert.equal(await page.getByLabel("Mark lane").inputValue(), "31");
        await page.locator("summary", { hasText: "ldmatrix" }).press("Enter");
        await page.locator("details").nth(1).locator("table").waitFor();
    },
);
