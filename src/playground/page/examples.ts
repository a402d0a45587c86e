// The examples, whose texts are the files of ../examples.
import type { Language, Settings, Snippet } from "./snippet.ts";

export interface Example {
    title: string;
    snippet: Snippet;
}

function example(title: string, file: string, settings: Partial<Settings> = {}): Example {
    const text = EXAMPLE_TEXTS[file];
    if (text === undefined) throw new Error(`there is no example ${file}`);
    const language = file.slice(file.indexOf(".") + 1) as Language;
    return { title, snippet: { language, target: "", performance: false, text, ...settings } };
}

export const EXAMPLES: [Example, ...Example[]] = [
    example("A type mismatch", "types.ptx"),
    example("A race", "race.ptx"),
    example("A deadlock", "deadlock.ptx"),
    example("A bank conflict", "banks.ptx", { performance: true }),
    example("Fragment layouts", "fragments.cu"),
    example("A fault in a template", "template.cu"),
    example("A DCU mask", "dcu-mask.cu", { target: "dcu-wave64" }),
    example("A Triton string", "gelu.py"),
];
