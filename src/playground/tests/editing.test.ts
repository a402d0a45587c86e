// Diagnostics, fixes, hover and settings, as a user meets them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { choose, PAGE, pageTest, paste, SERVED, settled, textOf, texts } from "./browser.ts";

pageTest(
    "each example shows what its title says, straight from the file",
    async (page) => {
        const rules = {
            "A type mismatch": ["operand-width", "missing-modifier", "syntax"],
            "A race": ["data-race"],
            "A deadlock": ["deadlock"],
            "A bank conflict": ["bank-conflict"],
            "Fragment layouts": [],
            "A fault in a template": ["operand-value"],
            "A DCU mask": ["wave-shuffle-clamp", "wave-shuffle-mask"],
            "A Triton string": ["missing-modifier"],
        };
        assert.deepEqual(await texts(page, "#example option:enabled"), Object.keys(rules));
        for (const [title, expected] of Object.entries(rules)) {
            await choose(page, "example", title);
            assert.deepEqual(await texts(page, ".rule"), expected, title);
        }
    },
    { url: pathToFileURL(PAGE).href, offline: true },
);

pageTest("the advice in the examples' comments holds", async (page) => {
    for (const [title, old, mended] of [
        ["A race", "    ld.shared", "bar.sync 0; ld.shared"],
        ["A deadlock", "[ready], 128", "[ready], 32"],
        ["A bank conflict", "%t, 32,", "%t, 36,"],
    ] as const) {
        await choose(page, "example", title);
        assert.equal(await paste(page, (await textOf(page)).replace(old, mended)), "No problems");
    }
    assert.equal(await choose(page, "example", "A DCU mask"), "1 error and 1 warning");
    assert.equal(await choose(page, "target", "sm_80"), "No problems");
});

pageTest("diagnostics follow the typing", async (page) => {
    await page.locator(".cm-content").press("Control+a");
    await page.keyboard.press("Delete");
    assert.equal(await settled(page), "Nothing to check");
    await page.keyboard.type("add.s33 a, b, c;");
    assert.equal(await settled(page), "1 error");
    assert.deepEqual(await texts(page, ".cm-lintRange-error"), [".s33"]);
    for (let i = 0; i < " a, b, c;".length; i++) await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("Backspace");
    await page.keyboard.type("2");
    assert.equal(await settled(page), "No problems");
    assert.deepEqual(await texts(page, ".cm-lintRange"), []);
});

pageTest("a click applies a fix, and says whether it is safe", async (page) => {
    const before = await textOf(page);
    await page.getByRole("button", { name: "unsafe fix add .rn" }).click();
    assert.equal(await settled(page), "2 errors");
    assert.equal(await textOf(page), before.replace("fma.f32", "fma.rn.f32"));
    await page.getByRole("button", { name: "safe fix add ';'", exact: true }).click();
    assert.equal(await settled(page), "1 error");
    await page.getByRole("button", { name: "through cvt" }).click();
    assert.equal(await settled(page), "No problems");
    for (let i = 0; i < 3; i++) await page.keyboard.press("Control+z");
    assert.equal(await textOf(page), before);
});

pageTest("applying all fixes leaves the unsafe ones", async (page) => {
    const before = await textOf(page);
    await page.getByRole("button", { name: "Apply all safe fixes" }).click();
    await page.getByRole("heading", { name: "2 errors" }).waitFor();
    assert.equal(await textOf(page), before.replace("%x\n", "%x;\n"));
});

pageTest("a fix for an older text is never applied", async (page) => {
    const before = await textOf(page);
    const fix = await page.locator(".fix").first().elementHandle();
    await page.locator(".cm-content").press("Control+Home");
    await page.keyboard.type(" ");
    await fix.evaluate((stale: HTMLElement) => stale.click());
    assert.equal(await textOf(page), ` ${before}`);
});

pageTest("wide characters and CRLF leave marks and fixes in place", async (page) => {
    await choose(page, "language", "CUDA C++");
    const lines = [
        "// 归约 é",
        "__device__ void f(int x) {",
        '/* 😀 归 */ asm("popcc.b32 %0, %0;" : "+r"(x));',
        "}",
    ];
    assert.equal(await paste(page, lines.join("\r\n")), "1 error");
    assert.deepEqual(await texts(page, ".cm-lintRange-error"), ["popcc"]);
    assert.deepEqual(await texts(page, ".excerpt, .excerpt mark"), [lines[2], "popcc"]);
    assert.equal(await page.locator(".heading .place").innerText(), "line 3");
    await page.locator(".fix").first().click();
    assert.equal(await textOf(page), lines.join("\n").replace("popcc", "popc"));
});

pageTest("code that is pasted over the text brings its language", async (page) => {
    const language = (): Promise<string> => page.locator("#language").inputValue();
    const python = readFileSync("examples/gelu.py", "utf8");
    assert.equal(await paste(page, python), "1 error");
    assert.equal(await language(), "py");
    await page.keyboard.press("Control+z");
    assert.deepEqual([await settled(page), await language()], ["3 errors", "ptx"]);
    await paste(page, python, "Control+End");
    assert.equal(await language(), "ptx");
});

pageTest("a dropped file takes the place of the text, unless it is binary", async (page) => {
    const drop = (text: string): Promise<void> =>
        page.locator(".cm-content").evaluate((editor, content) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([content], "dropped"));
            editor.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }, text);
    const python = readFileSync("examples/gelu.py", "utf8");
    await drop(python);
    await page.getByText("import triton").first().waitFor();
    assert.deepEqual([await settled(page), await textOf(page)], ["1 error", python]);
    await drop("\x7fELF\0");
    await page.getByText("dropped was not opened").waitFor();
    assert.equal(await textOf(page), python);
});

pageTest(
    "the user's choice of language holds, and a text with no asm does not pass",
    async (page) => {
        await choose(page, "example", "A Triton string");
        assert.equal(await choose(page, "language", "Rust"), "No inline PTX found");
        assert.match(await page.locator("#coverage").innerText(), /read as Rust/);
        await choose(page, "language", "Python");
        const module = ".version 8.0\n.target sm_80\n.address_size 64\n.func f() { ret; }";
        assert.equal(await paste(page, `PTX = """\n${module}"""`), "No problems");
    },
);

pageTest("hover explains an instruction, and offers a finding's fixes", async (page) => {
    await page.locator(".tok-keyword", { hasText: "mov" }).hover();
    assert.match(await page.locator(".hover").innerText(), /^mov: .*\n\nmov\.u32 d, a;/);
    await page.locator("h1").hover();
    await page.locator(".cm-lintRange-error", { hasText: "fma" }).first().hover();
    await page.locator(".cm-diagnosticAction", { hasText: "add .rz (unsafe)" }).click();
    assert.match(await textOf(page), /fma\.rz\.f32/);
});

pageTest("completion offers modifiers", async (page) => {
    await paste(page, "tanh.approx");
    await page.keyboard.type(".");
    await page.locator(".cm-completionLabel", { hasText: /^f16x2$/ }).click();
    assert.equal(await textOf(page), "tanh.approx.f16x2");
});

pageTest("a rule's name opens its page", async (page) => {
    await page.getByRole("button", { name: "operand-width" }).click();
    await page.getByRole("dialog").waitFor();
    assert.deepEqual(await texts(page, "dialog h3"), ["Wrong", "Right"]);
});

pageTest("what is skipped is said, with its cause", async (page) => {
    await choose(page, "language", "CUDA C++");
    const verdict = await paste(page, '#include "mine.h"\n__device__ void f() { asm(MINE); }');
    assert.equal(verdict, "No problems in what was checked");
    assert.match(
        await page.locator("#coverage").innerText(),
        /0 asm statements and skipped 1.* 1 header/,
    );
    assert.match((await texts(page, ".finding.note")).join(), /MINE/);
    await choose(page, "example", "A race");
    await choose(page, "target", "dcu-wave64");
    assert.equal(await page.locator("#coverage").innerText(), "Ran 0 kernels and skipped 1.");
});

pageTest("the user's text stays text", async (page) => {
    const markup = "<img src=x onerror=alert(1)>";
    await choose(page, "language", "CUDA C++");
    await paste(page, `__device__ void f(int x) { asm("mov.b32 %0, 1;" : "${markup}"(x)); }`);
    assert.ok((await texts(page, ".message")).join().includes(markup));
    await page.locator(".cm-lintRange-error").first().hover();
    assert.ok((await page.locator(".cm-tooltip-lint").innerText()).includes(markup));
    assert.equal(await page.locator("img[src]").count(), 0);
});

pageTest(
    "the page's policy refuses a request even to its own server",
    async (page) => {
        const attempt = (url: string): Promise<boolean> =>
            fetch(url).then(
                () => true,
                () => false,
            );
        assert.equal(await page.evaluate(attempt, SERVED), false);
        assert.equal(await page.workers()[0]?.evaluate(attempt, SERVED), false);
    },
    { expected: /Content Security Policy/ },
);

pageTest("the licences of what is bundled are in the page", async (page) => {
    await page.getByRole("button", { name: "Licences" }).click();
    const names =
        (await page.locator("#dialog-body").innerText()).match(/^==== .*/gm)?.join() ?? "";
    for (const name of ["jansson", "utf8proc", "emscripten", "musl", "@codemirror/view", "@lezer/"])
        assert.ok(names.includes(name), name);
});
