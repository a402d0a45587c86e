// A text with the settings that it is checked under: what an example, a link and a draft hold.
import type { Input } from "./protocol.ts";

/** By their extensions. */
export const LANGUAGES = {
    ptx: "PTX",
    cu: "CUDA C++",
    py: "Python",
    rs: "Rust",
    ll: "LLVM IR",
    mlir: "MLIR",
    jl: "Julia",
    mojo: "Mojo",
};

export type Language = keyof typeof LANGUAGES;

export interface Settings {
    language: Language;
    /** Empty to let the code decide. */
    target: string;
    /** Whether the rules of that group are on. */
    performance: boolean;
}

export interface Snippet extends Settings {
    text: string;
}

/** Throws if the text is not a snippet's JSON. */
export function parseSnippet(json: string): Snippet {
    const { language, target, performance, text } = JSON.parse(json) as Record<string, unknown>;
    if (
        typeof language !== "string" ||
        !Object.hasOwn(LANGUAGES, language) ||
        typeof target !== "string" ||
        !/^[\w-]{0,32}$/.test(target) ||
        typeof performance !== "boolean" ||
        typeof text !== "string"
    )
        throw new TypeError("not a snippet");
    return { language: language as Language, target, performance, text };
}

export function inputOf({ language, target, performance, text }: Snippet): Input {
    // With `verbose`, all that is skipped gets a note that says why.
    const options: Input["options"] = { verbose: "yes" };
    if (target) options.target = target;
    if (performance) options.enable = "performance";
    return { name: `kernel.${language}`, text, options };
}
