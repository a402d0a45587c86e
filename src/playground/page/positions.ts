// Between the C code's lines and characters and the editor's offsets.
import type { ChangeSpec, Text } from "@codemirror/state";
import type { Edit, Position, Range } from "./protocol.ts";

function offsetOf(text: Text, position: Position): number {
    return text.line(position.line + 1).from + position.character;
}

export function positionOf(text: Text, offset: number): Position {
    const line = text.lineAt(offset);
    return { line: line.number - 1, character: offset - line.from };
}

export function spanOf(text: Text, range: Range): { from: number; to: number } {
    return { from: offsetOf(text, range.start), to: offsetOf(text, range.end) };
}

export function changesOf(text: Text, edits: Edit[]): ChangeSpec {
    return edits.map((edit) => ({ ...spanOf(text, edit.range), insert: edit.newText }));
}
