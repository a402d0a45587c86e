// Draws which lane and register hold each element of an instruction's matrices.
import type { Checker } from "./checker.ts";
import { causeOf } from "./dialog.ts";
import { counted, html, scroller, upTo } from "./dom.ts";
import type { Fragment } from "./protocol.ts";

/** How many neighbours, `stride` elements apart, share the first element's register. */
function runLength({ threads, registers }: Fragment, stride: number, limit: number): number {
    const end = upTo(limit).findIndex(
        (i) => threads[i * stride] !== threads[0] || registers[i * stride] !== registers[0],
    );
    return end < 0 ? limit : end;
}

function drawGrid(fragment: Fragment): HTMLElement {
    const across = runLength(fragment, 1, fragment.columns);
    const down = runLength(fragment, fragment.columns, fragment.rows);
    const columns = upTo(fragment.columns / across).map((i) => i * across);
    const rows = upTo(fragment.rows / down).map((i) => i * down);
    const heading = (scope: string, first: number, length: number): HTMLElement =>
        html("th", { scope }, length === 1 ? String(first) : `${first}–${first + length - 1}`);
    const cell = (index: number): HTMLElement => {
        const [lane = 0, register = 0] = [fragment.threads[index], fragment.registers[index]];
        const attributes = { class: `hue-${register % 7}`, "data-lane": lane };
        return html("td", attributes, String(lane), html("small", {}, `:${register}`));
    };
    return html(
        "table",
        {},
        html("tr", {}, html("td", {}), ...columns.map((column) => heading("col", column, across))),
        ...rows.map((row) =>
            html(
                "tr",
                {},
                heading("row", row, down),
                ...columns.map((column) => cell(row * fragment.columns + column)),
            ),
        ),
    );
}

function drawFragment(fragment: Fragment): HTMLElement {
    const { operands, rows, columns, parts, note } = fragment;
    return html(
        "figure",
        {},
        html(
            "figcaption",
            {},
            html("b", {}, operands),
            `: ${rows} by ${columns}, ${counted(parts, "element")} to a register`,
        ),
        scroller(`The layout of ${operands}`, drawGrid(fragment)),
        note && html("small", {}, note),
    );
}

function drawFragments(fragments: Fragment[]): HTMLElement {
    const last = Math.max(...fragments.map(({ threads }) => Math.max(...new Set(threads))));
    const chooser = html("input", { type: "number", min: 0, max: last, value: 0 });
    const figures = html("div", { class: "matrices" }, ...fragments.map(drawFragment));
    const mark = (): void => {
        for (const cell of figures.querySelectorAll<HTMLElement>("[data-lane]"))
            cell.classList.toggle("chosen", cell.dataset.lane === chooser.value);
    };
    chooser.addEventListener("input", mark);
    figures.addEventListener("pointerover", ({ target }) => {
        const lane = (target as Element).closest<HTMLElement>("[data-lane]")?.dataset.lane;
        if (lane === undefined || lane === chooser.value) return;
        chooser.value = lane;
        mark();
    });
    mark();
    const legend = html("small", {}, "Each cell is lane:register. Not confirmed on hardware.");
    return html(
        "div",
        {},
        html("div", { class: "legend" }, html("label", {}, "Mark lane ", chooser), legend),
        figures,
    );
}

/** A warpgroup's matrix has thousands of cells, so a card is drawn only once it is opened. */
export function renderLayouts(helper: Checker, opcode: string): HTMLDetailsElement {
    const summary = html("summary", {}, "Fragments of ", html("code", {}, opcode));
    const card = html("details", { class: "card layouts" }, summary);
    const show = (content: Node): void => {
        while (summary.nextSibling) summary.nextSibling.remove();
        card.append(content);
    };
    card.addEventListener("toggle", () => {
        if (!card.open || card.querySelector("table")) return;
        helper.ask("fragments", { opcode }).then(
            (fragments) => show(drawFragments(fragments)),
            (failure: unknown) => show(html("p", {}, `They cannot be drawn: ${causeOf(failure)}.`)),
        );
    });
    return card;
}
