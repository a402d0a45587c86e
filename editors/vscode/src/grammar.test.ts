// Runs the highlighting grammar in VS Code's own tokenizer.
import * as assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as oniguruma from "vscode-oniguruma";
import { INITIAL, IOnigLib, IRawGrammar, parseRawGrammar, Registry } from "vscode-textmate";

const SAMPLE = `.version 8.0
.visible .func (.param .b32 result) twice(.param .b32 x)
{
    .reg .pred ready; // a note
again:
    @!ready ld.shared::cta.v2.f32 {%f1, %f2}, [table+0x10];
    call.uni (out),
        helper, (in);
    { mov.u32 %r1, %tid.x; ret; }
}`;

const EXPECTED: Record<string, string> = {
  ".version": "keyword.other.directive",
  "8.0": "constant.numeric",
  ".func": "storage.type.function",
  result: "variable.other",
  twice: "entity.name.function",
  ".reg": "storage.modifier",
  ready: "variable.other",
  "// a note": "comment.line.double-slash",
  again: "entity.name.label",
  "@!ready": "keyword.control.conditional",
  ld: "keyword.other.opcode",
  ".shared::cta": "storage.modifier",
  ".f32": "storage.type",
  "%f2": "variable.other.register",
  "0x10": "constant.numeric",
  helper: "variable.other",
  mov: "keyword.other.opcode",
  "%tid.x": "variable.other.register",
  ret: "keyword.other.opcode",
};

const SOURCE = String.raw`asm volatile("{ .reg .pred p;\nsetp.ne.b32 p, %1, 7; "
    "@p ld.shared::cta.f32 %0, " // so (far
    "[%%laneid]; bra done; }" : "=f"(out[(i)]) : "r"(g(")")));
asm(R"(
    mov.u64 %2, 0;
)");
puts("add.s32 is only a text");`;

const EXPECTED_IN_SOURCE: Record<string, string> = {
  "asm volatile": "storage.type.asm.ptx",
  ".pred": "storage.type.ptx",
  "\\n": "constant.character.escape.ptx",
  setp: "keyword.other.opcode.ptx",
  "%1": "variable.other.register.ptx",
  "7": "constant.numeric.ptx",
  "@p": "keyword.control.conditional.ptx",
  ".shared::cta": "storage.modifier.ptx",
  "// so (far": "comment.line.double-slash.ptx",
  "%%laneid": "variable.other.register.ptx",
  bra: "keyword.other.opcode.ptx",
  done: "variable.other.ptx",
  '"=f"': "string.quoted.double.ptx",
  mov: "keyword.other.opcode.ptx",
  '"add.s32 is only a text"': "string.host",
};

async function loadOniguruma(): Promise<IOnigLib> {
  await oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  return oniguruma;
}

function readGrammar(scope: string): IRawGrammar {
  if (scope === "source.cuda-cpp") {
    const strings = { name: "string.host", match: '"[^"]*"' };
    return parseRawGrammar(JSON.stringify({ scopeName: scope, patterns: [strings] }), "host.json");
  }
  const name = scope === "inline.ptx" ? "inline-ptx" : "ptx";
  const path = join(__dirname, `../syntaxes/${name}.tmLanguage.json`);
  return parseRawGrammar(readFileSync(path, "utf8"), path);
}

async function innermostScopes(root: string, text: string): Promise<Map<string, string | undefined>> {
  const registry = new Registry({
    onigLib: loadOniguruma(),
    loadGrammar: async (scope) => readGrammar(scope),
    getInjections: (scope) => (scope === "source.cuda-cpp" ? ["inline.ptx"] : []),
  });
  const grammar = await registry.loadGrammar(root);
  assert.ok(grammar);
  const scopes = new Map<string, string | undefined>();
  let state = INITIAL;
  for (const line of text.split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    for (const token of tokens) {
      scopes.set(line.slice(token.startIndex, token.endIndex), token.scopes.at(-1));
    }
    state = ruleStack;
  }
  return scopes;
}

void test("each part of a function gets its scope", async () => {
  const scopes = await innermostScopes("source.ptx", SAMPLE);
  for (const [word, scope] of Object.entries(EXPECTED)) {
    assert.equal(scopes.get(word), `${scope}.ptx`, word);
  }
});

void test("PTX is highlighted in the templates of asm statements, and nowhere else", async () => {
  const scopes = await innermostScopes("source.cuda-cpp", SOURCE);
  for (const [word, scope] of Object.entries(EXPECTED_IN_SOURCE)) {
    assert.equal(scopes.get(word), scope, word);
  }
});
