// Makes the one file of the page: bundle WASM_FOLDER LICENCES PAGE. It runs in src/playground.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, type BuildOptions } from "esbuild";
import { pack } from "../page/packing.ts";

interface Bundle {
    text: string;
    inputs: string[];
}

function read(path: string): string {
    return readFileSync(path, "utf8");
}

async function bundle(entry: string, options: BuildOptions = {}): Promise<Bundle> {
    const { outputFiles, metafile } = await build({
        ...options,
        entryPoints: [entry],
        bundle: true,
        minify: true,
        target: "es2022",
        metafile: true,
        write: false,
    });
    const text = outputFiles.map((file) => file.text).join("");
    if (/<!--|<\/(script|style)/i.test(text)) throw new Error(`${entry} would end its element`);
    return { text, inputs: Object.keys(metafile.inputs) };
}

/** Of the npm packages that the inputs come from. */
function licencesOf(inputs: string[]): string {
    const names = inputs.flatMap(
        (path) => /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? [],
    );
    return [...new Set(names)]
        .sort()
        .map((name) => `\n\n==== ${name}\n\n${read(join("node_modules", name, "LICENSE"))}`)
        .join("");
}

// No source of any kind names a host, so the browser itself refuses every request. CodeMirror writes
// style sheets as it runs, which no hash could cover.
function policyFor(script: string): string {
    return [
        "default-src 'none'",
        `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}' 'wasm-unsafe-eval'`,
        "worker-src blob:",
        "style-src 'unsafe-inline'",
        "img-src data:",
        "base-uri 'none'",
        "form-action 'none'",
    ].join("; ");
}

const [wasm, licences, page] = process.argv.slice(2);
if (!wasm || !licences || !page) throw new Error("usage: bundle WASM_FOLDER LICENCES PAGE");

const worker = await bundle("page/worker.ts", {
    alias: { wasm: join(wasm, "checker.mjs") },
    define: { "import.meta.url": "self.location.href" },
});
const examples = readdirSync("examples").map((name) => [name, read(join("examples", name))]);
const script = await bundle("page/main.ts", {
    define: {
        WORKER_SCRIPT: JSON.stringify(worker.text),
        PACKED_MODULE: JSON.stringify(await pack(readFileSync(join(wasm, "checker.wasm")))),
        EXAMPLE_TEXTS: JSON.stringify(Object.fromEntries(examples)),
    },
});
const notices = read(licences) + licencesOf(script.inputs);
// Each takes the place of the comment with its name.
const parts: Record<string, string> = {
    POLICY: `<meta http-equiv="Content-Security-Policy" content="${policyFor(script.text)}" />`,
    STYLE: `<style>${(await bundle("page/style.css")).text}</style>`,
    LICENCES: `<pre>${notices.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</pre>`,
    SCRIPT: `<script>${script.text}</script>`,
};
writeFileSync(
    page,
    read("page/index.html").replace(
        /<!-- ([A-Z]+) -->/g,
        (all, name: string) => parts[name] ?? all,
    ),
);
