// What the page can ask of the C code, and what it answers. ../playground.c is the other side.

/** Both count from 0, the character in UTF-16 units, as in the Language Server Protocol. */
export interface Position {
    line: number;
    character: number;
}

export interface Range {
    start: Position;
    end: Position;
}

export interface Edit {
    range: Range;
    newText: string;
}

export interface Fix {
    title: string;
    isSafe: boolean;
    edits: Edit[];
}

export interface Note {
    message: string;
    isHelp: boolean;
    range: Range | null;
}

export interface RaceAccess {
    thread: string;
    deed: string;
    writes: boolean;
    block: number;
    warp: number;
    lane: number;
    /** Of the loop, from 1; 0 outside loops. */
    round: number;
}

/** The later access stands at the finding's place, and the earlier at that of its first note. */
export interface Race {
    kind: "race";
    memory: string;
    earlier: RaceAccess;
    later: RaceAccess;
    threads: number;
}

export interface LaneAccess {
    lane: number;
    offset: number;
    bank: number;
    wavefront: number;
}

export interface Conflict {
    kind: "conflict";
    memory: string;
    lanes: LaneAccess[];
    warp: number;
    /** Of each lane's access, in bytes. */
    size: number;
    wavefronts: number;
    fewest: number;
}

export interface Finding {
    rule: string;
    severity: "error" | "warning" | "note";
    message: string;
    range: Range;
    marks: Range[];
    notes: Note[];
    fixes: Fix[];
    witness: Race | Conflict | null;
}

/** The counts of statements and of kernels include the skipped ones. */
export interface Summary {
    errors: number;
    warnings: number;
    omitted: number;
    safeFixes: number;
    statements: number;
    statementsSkipped: number;
    kernels: number;
    kernelsSkipped: number;
    missingHeaders: number;
}

export interface Outcome {
    findings: Finding[];
    summary: Summary;
    matrixOpcodes: string[];
}

export interface Fragment {
    operands: string;
    rows: number;
    columns: number;
    /** The elements in a register. */
    parts: number;
    note: string | null;
    /** Of each element, row by row. */
    threads: number[];
    registers: number[];
}

export interface Target {
    name: string;
    generation: string;
}

/** The name's extension gives the language. The options are the command's long ones. */
export interface Input {
    name: string;
    text: string;
    options: Record<string, string>;
}

export interface Hover {
    contents: { value: string };
    range: Range;
}

export interface Completions {
    items: { label: string; detail?: string; textEdit: Edit }[];
}

export interface Methods {
    about: { params: object; result: { version: string; targets: Target[] } };
    check: { params: Input; result: Outcome };
    repair: { params: Input; result: Edit[] };
    explain: { params: { rule: string }; result: string | null };
    fragments: { params: { opcode: string }; result: Fragment[] };
    "textDocument/hover": { params: Input & { position: Position }; result: Hover | null };
    "textDocument/completion": {
        params: Input & { position: Position };
        result: Completions | null;
    };
}

export type Reply = { result: unknown } | { error: { message: string } };

export const WARP_SIZE = 32;
