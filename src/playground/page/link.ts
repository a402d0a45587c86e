// A snippet in the fragment of a URL, which a browser sends to no server.
import { pack, TooLarge, unpack } from "./packing.ts";
import { parseSnippet, type Snippet } from "./snippet.ts";

const PREFIX = "#v1=";
/** Of a snippet's JSON. Even packed badly, that stays within the 2 MB of a URL in Chromium. */
const MOST_BYTES = 1_000_000;

export async function writeLink(snippet: Snippet): Promise<string> {
    const bytes = new TextEncoder().encode(JSON.stringify(snippet));
    if (bytes.length > MOST_BYTES) throw new Error("a link holds at most 1 MB of code");
    return PREFIX + (await pack(bytes));
}

export async function readLink(fragment: string): Promise<Snippet> {
    if (!fragment.startsWith(PREFIX))
        throw new Error("it was not made by this version of the playground");
    try {
        const bytes = await unpack(fragment.slice(PREFIX.length), MOST_BYTES);
        return parseSnippet(new TextDecoder().decode(bytes));
    } catch (cause) {
        throw new Error(
            cause instanceof TooLarge
                ? "it holds more than 1 MB of code"
                : "it is damaged, perhaps cut short when it was copied",
            { cause },
        );
    }
}
