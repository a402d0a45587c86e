// Makes elements. A string only ever becomes a text node, so nothing a user writes is markup.

export type Child = Node | string | null | false;
type Attributes = Record<string, string | number>;

function fill<Made extends Element>(made: Made, attributes: Attributes, children: Child[]): Made {
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
    made.append(...children.filter((child) => child !== null && child !== false));
    return made;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    attributes: Attributes,
    ...children: Child[]
): HTMLElementTagNameMap[Tag] {
    return fill(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes, ...children: Child[]): SVGElement {
    return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(attributes: Attributes, act: () => void, ...label: Child[]): HTMLElement {
    const made = html("button", { type: "button", ...attributes }, ...label);
    made.addEventListener("click", act);
    return made;
}

/** For what may be wider than the page. It takes the focus, so that the keyboard scrolls it. */
export function scroller(label: string, content: Node): HTMLElement {
    return html(
        "div",
        { class: "scroller", tabindex: 0, role: "group", "aria-label": label },
        content,
    );
}

/** An element of index.html. */
export function part<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
    const found = document.getElementById(id);
    if (!(found instanceof kind)) throw new Error(`the page lacks #${id}`);
    return found;
}

export function counted(count: number, noun: string): string {
    return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function upTo(count: number): number[] {
    return Array.from({ length: count }, (_, index) => index);
}
