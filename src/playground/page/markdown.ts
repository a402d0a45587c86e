// Reads as much Markdown as the pages of the rules use.

export type Markup = string | { tag: keyof HTMLElementTagNameMap; content: Markup[] };

// A link leads to a page of the manual, which is not here, so only its words are kept.
function parseLine(line: string): Markup[] {
    return line
        .replace(/\[([^\]]+)\]\([^)\s]+\)/g, "$1")
        .split("`")
        .map((piece, i) => (i % 2 ? { tag: "code", content: [piece] } : piece));
}

function parseRow(row: string, index: number): Markup {
    const cells = row.split(/(?<!\\)\|/).filter(Boolean);
    return {
        tag: "tr",
        content: cells.map((cell) => ({
            tag: index ? "td" : "th",
            content: parseLine(cell.replaceAll("\\|", "|")),
        })),
    };
}

function parseParagraph(text: string): Markup {
    if (text.startsWith("#")) return { tag: "h3", content: parseLine(text.replace(/^#+ /, "")) };
    if (text.startsWith("- ")) {
        const items = text.split(/^- /m).slice(1);
        return {
            tag: "ul",
            content: items.map((item) => ({ tag: "li", content: parseLine(item) })),
        };
    }
    if (!text.startsWith("|")) return { tag: "p", content: parseLine(text) };
    const rows = text.split("\n").filter((row) => /[^-|: ]/.test(row));
    return { tag: "table", content: rows.map(parseRow) };
}

export function parseMarkdown(markdown: string): Markup[] {
    return markdown
        .split(/^```[a-z]*$\n?/m)
        .flatMap((piece, i) =>
            i % 2
                ? [{ tag: "pre", content: [piece] }]
                : piece.trim().split(/\n\n+/).filter(Boolean).map(parseParagraph),
        );
}
