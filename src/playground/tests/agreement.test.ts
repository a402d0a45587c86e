// The WebAssembly module in the page's own worker finds what the native program finds.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import type { Worker } from "playwright-core";
import type { Edit, Input, Outcome, Range, Reply } from "../page/protocol.ts";
import { pageTest, ROOT } from "./browser.ts";

interface Place {
    line: number;
    column: number;
    end_line: number;
    end_column: number;
}

interface NativeFinding extends Place {
    rule: string;
    severity: string;
    message: string;
    notes: (Partial<Place> & { message: string })[];
    fixes: { title: string; safe: boolean }[];
}

interface NativeOutcome {
    diagnostics: NativeFinding[];
    summary: Record<string, number>;
}

const SWITCHES: Record<string, string> = {
    "-c": "relocatable",
    "-v": "verbose",
    "-w": "no-warnings",
};

/** In an empty folder, since the page has no other files either. */
function runNative({ name, text }: Input, flags: string[]): string {
    const folder = mkdtempSync(join(tmpdir(), "playground-"));
    const run = spawnSync(
        join(ROOT, "build/ptx-tidy"),
        [...flags, `--stdin-filename=${name}`, "-"],
        {
            cwd: folder,
            input: text,
            encoding: "utf8",
            maxBuffer: Infinity,
        },
    );
    rmSync(folder, { recursive: true });
    assert.ok(run.status === 0 || run.status === 1, run.stderr);
    return run.stdout;
}

/** Goes round the page's controls, which offer only a few of the options. */
async function ask<Result>(worker: Worker, method: string, params: Input): Promise<Result> {
    const reply = await worker.evaluate(
        (data) =>
            new Promise<Reply>((resolve, reject) => {
                self.postMessage = resolve;
                self.reportError = reject;
                dispatchEvent(new MessageEvent("message", { data }));
            }),
        JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
    );
    assert.ok("result" in reply, JSON.stringify(reply));
    return reply.result as Result;
}

function applied(text: string, edits: Edit[]): string {
    const starts = [0, ...[...text.matchAll(/\r\n?|\n/g)].map((end) => end.index + end[0].length)];
    const at = ({ line, character }: Range["start"]): number => starts[line]! + character;
    return edits.reduceRight(
        (rest, { range, newText }) =>
            rest.slice(0, at(range.start)) + newText + rest.slice(at(range.end)),
        text,
    );
}

/** Returns the count of findings that were compared. */
async function compare(
    worker: Worker,
    name: string,
    text: string,
    flags: string[],
): Promise<number> {
    const options = Object.fromEntries(
        flags.map((flag) =>
            flag in SWITCHES ? [SWITCHES[flag], "yes"] : flag.slice(2).split("="),
        ),
    ) as Input["options"];
    const input = { name, text, options };
    const native = JSON.parse(
        runNative(input, [...flags, "--format=json", "--max-errors=0"]),
    ) as NativeOutcome;
    const { findings, summary } = await ask<Outcome>(worker, "check", input);
    assert.deepEqual(
        [
            name,
            summary.errors,
            summary.warnings,
            summary.statements,
            summary.statementsSkipped,
            summary.kernels,
            summary.kernelsSkipped,
            findings.length + summary.omitted,
        ],
        [
            name,
            ...[
                "errors",
                "warnings",
                "asm_statements",
                "asm_skipped",
                "kernels",
                "kernels_skipped",
            ].map((key) => native.summary[key]),
            native.diagnostics.length,
        ],
    );
    // The command counts columns in characters, from 1.
    const lines = text.split("\n");
    const placeOf = (range: Range | null): unknown[] =>
        range
            ? [range.start, range.end].flatMap(({ line, character }) => [
                  line + 1,
                  [...lines[line]!.slice(0, character)].length + 1,
              ])
            : [];
    const nativePlace = (at: Partial<Place>): unknown[] =>
        at.line ? [at.line, at.column, at.end_line, at.end_column] : [];
    const ours = findings.map((each) =>
        JSON.stringify([
            name,
            each.rule,
            each.severity,
            each.message,
            placeOf(each.range),
            each.notes.map((note) => [note.message, placeOf(note.range)]),
            each.fixes.map((fix) => [fix.title, fix.isSafe]),
        ]),
    );
    const theirs = native.diagnostics.map((each) =>
        JSON.stringify([
            name,
            each.rule,
            each.severity,
            each.message,
            nativePlace(each),
            each.notes.map((note) => [note.message, nativePlace(note)]),
            each.fixes.map((fix) => [fix.title, fix.safe]),
        ]),
    );
    assert.deepEqual(ours, summary.omitted ? theirs.filter((each) => ours.includes(each)) : theirs);
    if (summary.safeFixes)
        assert.equal(
            applied(text, await ask(worker, "repair", input)),
            runNative(input, [...flags, "--fix"]),
            name,
        );
    return ours.length;
}

pageTest("the samples of testdata/check give the native findings and fixes", async (page) => {
    const folder = process.env.SAMPLES ?? join(ROOT, "testdata/check");
    const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) =>
        /\.(ptx|cu|py|rs|ll|mlir|jl|mojo)$/.test(path),
    );
    let [files, findings] = [0, 0];
    for (const path of paths.sort()) {
        const text = readFileSync(join(folder, path), "utf8");
        const flags = /^.*[/#;]! flags: (.*)/.exec(text)?.[1]?.split(" ") ?? [];
        // The page has no second file for a profile, and takes no compiler's flags.
        if (flags.some((flag) => /\.ini$|^-[^-]/.test(flag) && !(flag in SWITCHES))) continue;
        findings += await compare(page.workers()[0]!, basename(path), text, flags);
        files++;
    }
    console.log(`${findings} findings in ${files} files agree`);
    assert.ok(findings > 0);
});

// A worker has a far smaller stack than a process.
pageTest("deep nesting meets the same limits as in the native program", async (page) => {
    const header = ".version 8.0\n.target sm_80\n.address_size 64\n";
    const around = (open: string, middle: string, close: string, depth: number): string =>
        open.repeat(depth) + middle + close.repeat(depth);
    const constant = (value: string): string =>
        `__global__ void k() { asm volatile("bar.sync %0;" :: "n"(${value})); }`;
    for (const depth of [190, 790, 20_000]) {
        for (const [name, text] of [
            ["blocks.ptx", `${header}.entry k() ${around("{", "ret;", "}", depth)}`],
            ["sum.ptx", `${header}.global .u32 x = ${around("(1+", "1", ")", depth)};`],
            ["list.ptx", `${header}.global .u32 x[1] = ${around("{", "1", "}", depth)};`],
            // Only here can the stack end before our own limit.
            ["sum.cu", constant(around("(1+", "1", ")", Math.min(depth, 200)))],
            [
                "blocks.cu",
                `__global__ void k() ${around("{ if (1) ", 'asm("exit;");', "}", depth)}`,
            ],
            [
                "macros.cu",
                `#define F(x) x\n${constant(around("F(", "99", ")", Math.min(depth, 2000)))}`,
            ],
            ["condition.cu", `#if ${around("(", "1", ")", depth)}\n${constant("99")}\n#endif`],
            [
                "calls.cu",
                `constexpr int f(int n) { return n ? f(n - 1) + 1 : 0; }\n${constant(`f(${depth})`)}`,
            ],
            [
                "types.cu",
                `template <int N> struct S { static constexpr int v = S<N - 1>::v + 1; };
                template <> struct S<0> { static constexpr int v = 0; };\n${constant(`S<${depth}>::v`)}`,
            ],
            [
                "text.py",
                `import triton\ntl.inline_asm_elementwise(${around("(", '"exit;"', ")", depth)}, "=r", [], tl.int32, False, 1)`,
            ],
        ] as const)
            await compare(page.workers()[0]!, name, text, ["-v"]);
    }
});
