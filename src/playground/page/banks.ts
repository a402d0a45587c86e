// Draws the lanes of a warp against the banks of shared memory, with a row for each wavefront.
import { counted, html, scroller, svg, upTo } from "./dom.ts";
import { type Conflict, type LaneAccess, WARP_SIZE } from "./protocol.ts";

const BANKS = 32;
const WORD = 4;
// In the drawing's units.
const MARGIN = 58;
const CELL = 16;
const BANKS_TOP = 76;
const ROWS_TOP = BANKS_TOP + CELL + 6;

function box(kind: string, column: number, top: number, label: number, columns = 1): SVGElement {
    const left = MARGIN + column * CELL;
    return svg(
        "g",
        { class: kind },
        svg("rect", {
            x: left + 0.5,
            y: top + 0.5,
            width: columns * CELL - 1,
            height: CELL - 1,
            rx: 3,
        }),
        svg("text", { x: left + (columns * CELL) / 2, y: top + CELL / 2 }, String(label)),
    );
}

function caption(top: number, text: string): SVGElement {
    return svg("text", { class: "label", x: MARGIN - 5, y: top + CELL / 2 }, text);
}

function drawLane(conflict: Conflict, access: LaneAccess): SVGElement {
    const { lane, bank, wavefront, offset } = access;
    const words = Math.ceil(conflict.size / WORD);
    const from = MARGIN + (lane + 0.5) * CELL;
    const to = MARGIN + (bank + words / 2) * CELL;
    const middle = (CELL + BANKS_TOP) / 2;
    // Lanes that want one word get it together, and the first stands for all.
    const leader = conflict.lanes.find(
        (other) => other.bank === bank && other.wavefront === wavefront,
    );
    return svg(
        "g",
        { class: `lane hue-${Math.floor(bank / words) % 7}` },
        svg(
            "title",
            {},
            `lane ${lane}: ${conflict.memory}+${offset}, bank ${bank}, wavefront ${wavefront + 1}`,
        ),
        svg("path", {
            d: `M ${from} ${CELL} C ${from} ${middle} ${to} ${middle} ${to} ${BANKS_TOP}`,
        }),
        box("tinted", lane, 0, lane),
        leader === access && box("tinted served", bank, ROWS_TOP + wavefront * CELL, lane, words),
    );
}

export function drawConflict(conflict: Conflict): HTMLElement {
    const { lanes, wavefronts, fewest, warp, size } = conflict;
    const width = MARGIN + BANKS * CELL;
    const rows = upTo(wavefronts).flatMap((row) => [
        svg("rect", {
            class: "row",
            x: MARGIN,
            y: ROWS_TOP + row * CELL + 1,
            width: BANKS * CELL,
            height: CELL - 2,
        }),
        caption(ROWS_TOP + row * CELL, row ? String(row + 1) : "wavefront 1"),
    ]);
    const words =
        `Warp ${warp} takes ${counted(wavefronts, "wavefront")} where ${fewest} would do, ` +
        `for ${counted(size, "byte")} a lane. A bank serves one word in each.`;
    const drawing = svg(
        "svg",
        {
            viewBox: `-14 0 ${width + 14} ${ROWS_TOP + wavefronts * CELL}`,
            role: "img",
            "aria-label": words,
        },
        caption(0, "lane"),
        caption(BANKS_TOP, "bank"),
        ...rows,
        ...upTo(WARP_SIZE).map((lane) => box("plain", lane, 0, lane)),
        ...upTo(BANKS).map((bank) => box("plain", bank, BANKS_TOP, bank)),
        ...lanes.map((access) => drawLane(conflict, access)),
    );
    return html(
        "figure",
        { class: "banks" },
        scroller("Lanes and banks", drawing),
        html("figcaption", {}, words),
    );
}
