// Tells the language of pasted code. Under the wrong one it would get false errors, or no check.
import type { Language } from "./snippet.ts";

const MOST_CHARACTERS = 200_000;
const LONGEST_LINE = 300;

// Lines that only one of the languages has, with their indentation taken off.
const SIGNS: [Language, RegExp][] = [
    ["ptx", /^\.(version|target|visible|entry|func|reg)\s/],
    ["ptx", /^(@!?%?\w+\s+)?[a-z]\w*(\.[\w:]+)+\s+[%\w{[].*;/],
    ["cu", /^#\s*(include\s*[<"]|define [A-Z_]|ifn?def \w+$|pragma once)|^template\s*</],
    ["cu", /^([\w"]+ )*__(global|device)__\s|^(asm|__asm|__asm__)\s*(volatile|__volatile__)?\s*\(/],
    ["py", /^import [\w.]+( as \w+)?$|^from [\w.]+ import |^def \w+\(|^@(triton|cute)\./],
    ["py", /^(\w+ = )?tl\.inline_asm_elementwise\(|^\w+ = [rf]*("""|''')/],
    ["rs", /^use \w+::|^#!?\[\w|^(pub )?unsafe (fn|extern|\{)|^[\w:]*asm!/],
    ["ll", /^target (triple|datalayout) =|^define .*@|^(%\S+ = )?(tail )?call .* asm /],
    ["mlir", /^(func|llvm|tt|gpu)\.func |^(%\S+ = )?(llvm|nvvm|tt)\.\w*inline_(asm|ptx) /],
    ["jl", /^using (CUDA|LLVM)[\w., ]*$|@asmcall\(/],
];

/** The first telling line decides, since the strings after it may hold another language. */
export function guessLanguage(text: string): Language | undefined {
    const start = text.slice(0, MOST_CHARACTERS);
    // Mojo's lines are also Python's.
    if (/\binlined_assembly\[/.test(start)) return "mojo";
    for (const line of start.split(/[\r\n]+/)) {
        const words = line.trim().slice(0, LONGEST_LINE);
        const sign = SIGNS.find(([, pattern]) => pattern.test(words));
        if (sign) return sign[0];
    }
    return undefined;
}
