// Runs the highlighting grammar in VS Code's own tokenizer.
import * as assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as oniguruma from "vscode-oniguruma";
import { INITIAL, IOnigLib, parseRawGrammar, Registry } from "vscode-textmate";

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

async function loadOniguruma(): Promise<IOnigLib> {
  await oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  return oniguruma;
}

async function innermostScopes(text: string): Promise<Map<string, string | undefined>> {
  const path = join(__dirname, "../syntaxes/ptx.tmLanguage.json");
  const registry = new Registry({
    onigLib: loadOniguruma(),
    loadGrammar: async () => parseRawGrammar(readFileSync(path, "utf8"), path),
  });
  const grammar = await registry.loadGrammar("source.ptx");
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
  const scopes = await innermostScopes(SAMPLE);
  for (const [word, scope] of Object.entries(EXPECTED)) {
    assert.equal(scopes.get(word), `${scope}.ptx`, word);
  }
});
