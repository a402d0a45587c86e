// The page by keyboard, on a phone, and in the dark.
import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { choose, pageTest, settled, textOf, texts } from "./browser.ts";

async function tabTo(page: Page, selector: string): Promise<void> {
    for (let i = 0; i < 40; i++) {
        await page.keyboard.press("Tab");
        if (await page.locator(`${selector}:focus`).count()) return;
    }
    assert.fail(`Tab never comes to ${selector}`);
}

pageTest("the keyboard alone explains, fixes and chooses an example", async (page) => {
    await tabTo(page, ".cm-content");
    await page.keyboard.press("F8");
    assert.equal(await page.evaluate(() => getSelection()?.toString()), "%index");
    await page.keyboard.press("Control+i");
    assert.match(await page.getByRole("dialog").innerText(), /%index: \.reg \.b32/);
    await page.keyboard.press("Escape");
    await tabTo(page, ".fix");
    await page.keyboard.press("Enter");
    assert.equal(await settled(page), "2 errors");
    await page.keyboard.press("Control+z");
    assert.equal(await settled(page), "3 errors");
    await tabTo(page, "#example");
    await page.keyboard.press("ArrowDown");
    assert.equal(await settled(page), "1 warning");
});

pageTest(
    "on a phone nothing is wider than the screen, and a tap applies a fix",
    async (page) => {
        for (const title of await texts(page, "#example option:enabled")) {
            await choose(page, "example", title);
            if (title === "Fragment layouts") await page.locator("table").first().waitFor();
            const widths = await page
                .locator("html, #results, #toolbar, .cm-scroller")
                .evaluateAll((parts) => parts.map((each) => each.scrollWidth));
            assert.deepEqual(widths, [320, 320, 320, 320], title);
        }
        await page.locator(".fix").tap();
        assert.match(await textOf(page), /tanh\.approx\.f32/);
    },
    { viewport: { width: 320, height: 640 }, isMobile: true, hasTouch: true },
);

/** The lowest ratio, as WCAG defines it, of the elements' colours to that of the editor's ground. */
function lowestContrast(parts: Element[]): number {
    const luminance = (colour: string): number =>
        [0.2126, 0.7152, 0.0722].reduce((sum, weight, i) => {
            const value = Number(colour.match(/\d+/g)?.[i]) / 255;
            return (
                sum + weight * (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4)
            );
        }, 0.05);
    const ground = luminance(getComputedStyle(document.querySelector("#editor")!).backgroundColor);
    const ratios = parts.map((each) => luminance(getComputedStyle(each).color) / ground);
    return Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
}

pageTest("the colours follow the system, and can be read in both schemes", async (page) => {
    const grounds = new Set<string>();
    for (const colorScheme of ["light", "dark"] as const) {
        await page.emulateMedia({ colorScheme });
        const parts = page.locator(".cm-line span, .cm-gutterElement, .finding *");
        assert.ok((await parts.count()) > 100);
        assert.ok((await parts.evaluateAll(lowestContrast)) >= 4.5, colorScheme);
        grounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
    }
    assert.equal(grounds.size, 2);
});
