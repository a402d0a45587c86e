// Colours the text by its language. The colours themselves are in editor.css.
import {
    language,
    StreamLanguage,
    type StreamParser,
    syntaxHighlighting,
} from "@codemirror/language";
import { cpp } from "@codemirror/legacy-modes/mode/clike";
import { julia } from "@codemirror/legacy-modes/mode/julia";
import { python } from "@codemirror/legacy-modes/mode/python";
import { rust } from "@codemirror/legacy-modes/mode/rust";
import { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";
import type { Extension } from "@codemirror/state";
import { classHighlighter } from "@lezer/highlight";
import type { Language } from "./snippet.ts";
import { settings } from "./state.ts";

const STRING = { regex: /"(?:[^\\"]|\\.)*"?/, token: "string" };
const NUMBER = { regex: /\d[\w.]*/, token: "number" };

// An opcode is known by its shape: a word with modifiers, or one before an operand or a semicolon.
const ptx = simpleMode({
    start: [
        { regex: /\/\/.*/, token: "comment" },
        { regex: /\/\*/, token: "comment", next: "comment" },
        STRING,
        NUMBER,
        { regex: /%[\w$.]+/, token: "propertyName" },
        { regex: /\.\w+(?:::\w+)*/, token: "typeName" },
        { regex: /[\w$]+:(?!:)/, token: "labelName" },
        { regex: /[a-z]\w*(?=\.|\s+[\w%$[{(])/, token: "keyword" },
        { regex: /(\s*)([a-z]\w*)(?=;)/, token: ["", "keyword"], sol: true },
        { regex: /[\w$]+/, token: null },
    ],
    comment: [
        { regex: /.*?\*\//, token: "comment", next: "start" },
        { regex: /.*/, token: "comment" },
    ],
    languageData: { commentTokens: { line: "//" } },
});

function intermediate(line: string): StreamParser<unknown> {
    return simpleMode({
        start: [
            { regex: new RegExp(`${line}.*`), token: "comment" },
            STRING,
            NUMBER,
            { regex: /[%@][\w$.]+/, token: "propertyName" },
            { regex: /[\w$.]+/, token: null },
        ],
        languageData: { commentTokens: { line } },
    });
}

const PARSERS: Record<Language, StreamParser<unknown>> = {
    ptx,
    cu: cpp,
    py: python,
    rs: rust,
    ll: intermediate(";"),
    mlir: intermediate("//"),
    jl: julia,
    mojo: python,
};

export const highlighting: Extension = [
    language.from(settings, (chosen) => StreamLanguage.define(PARSERS[chosen.language])),
    syntaxHighlighting(classHighlighter),
];
