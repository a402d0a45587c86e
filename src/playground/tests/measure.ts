// Prints the figures of docs/measurements.md: node out/tests/measure.js [FILE]...
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { PAGE, pageTest, paste, settled } from "./browser.ts";

async function printMedian(what: string, act: () => Promise<string>): Promise<void> {
    const times: number[] = [];
    let verdict = "";
    for (let i = 0; i < 7; i++) {
        const start = performance.now();
        verdict = await act();
        times.push(Math.round(performance.now() - start));
    }
    console.log(`${what}: ${times.sort((a, b) => a - b)[3]} ms (${verdict})`);
}

pageTest("figures", async (page) => {
    const bytes = readFileSync(PAGE);
    console.log(`${bytes.length} bytes, or ${gzipSync(bytes).length} with gzip`);
    await printMedian("first result", () => page.reload().then(() => settled(page)));
    for (const path of process.argv.slice(2))
        await printMedian(path, () => paste(page, readFileSync(path, "utf8")));
});
