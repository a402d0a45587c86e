// Draws the two threads of a race: what each does to the memory, and where each is in its block.
import { counted, html, svg, upTo } from "./dom.ts";
import { type Race, type RaceAccess, WARP_SIZE } from "./protocol.ts";

type Side = "earlier" | "later";
const SIDES: Side[] = ["earlier", "later"];

function drawThread(access: RaceAccess, side: Side, instruction: Node): HTMLElement {
    const round = access.round ? `, in round ${access.round}` : "";
    return html(
        "div",
        { class: `thread ${side}` },
        html("b", {}, access.thread),
        html("small", {}, `warp ${access.warp}, lane ${access.lane}`),
        html("span", { class: "deed" }, access.deed + round),
        instruction,
    );
}

// An arrow shows which way the data goes. The later side is the mirror image of the earlier.
function drawArrow(access: RaceAccess, side: Side): SVGElement {
    return svg(
        "svg",
        { class: `arrow ${side}`, viewBox: "0 0 100 52", "aria-hidden": "true" },
        svg("path", { class: "shaft", d: "M 20 8 V 22 Q 20 36 34 36 H 92" }),
        svg("path", { d: access.writes ? "M 100 36 l -11 -6 v 12 z" : "M 20 1 l -6 11 h 12 z" }),
    );
}

function drawBlock(race: Race, block: number): SVGElement {
    const warps = Math.ceil(race.threads / WARP_SIZE);
    const [margin, width, height] = [52, 14, warps > 8 ? 7 : 14];
    const cell = (thread: number, kind: string): SVGElement =>
        svg("rect", {
            class: kind,
            x: margin + (thread % WARP_SIZE) * width + 1,
            y: Math.floor(thread / WARP_SIZE) * height + 3,
            width: width - 2,
            height: height - 2,
            rx: 2,
        });
    const sides = SIDES.filter((side) => race[side].block === block);
    // Rows that are too low for a label each get one for every fourth.
    const labels = upTo(warps)
        .filter((warp) => warps <= 8 || warp % 4 === 0)
        .map((warp) => svg("text", { x: 0, y: (warp + 0.5) * height + 2 }, `warp ${warp}`));
    return svg(
        "svg",
        {
            class: "block",
            viewBox: `0 0 ${margin + WARP_SIZE * width} ${warps * height + 4}`,
            role: "img",
            "aria-label": `${sides.map((side) => race[side].thread).join(" and ")} among the block's ${counted(race.threads, "thread")}`,
        },
        ...labels,
        ...upTo(race.threads).map((thread) => cell(thread, "idle")),
        ...sides.map((side) => cell(race[side].warp * WARP_SIZE + race[side].lane, side)),
    );
}

/** `earlier` and `later` show the instructions. */
export function drawRace(race: Race, earlier: Node, later: Node): HTMLElement {
    const blocks = [...new Set(SIDES.map((side) => race[side].block))];
    return html(
        "figure",
        { class: "race" },
        html(
            "div",
            { class: "threads" },
            drawThread(race.earlier, "earlier", earlier),
            html("span", { class: "gap" }, "in any order"),
            drawThread(race.later, "later", later),
        ),
        html(
            "div",
            { class: "meeting" },
            drawArrow(race.earlier, "earlier"),
            html("code", { class: "memory" }, race.memory),
            drawArrow(race.later, "later"),
        ),
        ...blocks.flatMap((block) => [
            blocks.length > 1 && html("small", {}, `block ${block}`),
            drawBlock(race, block),
        ]),
    );
}
