// Bytes as compressed text and back, for links and for the WebAssembly module.

type Bytes = Uint8Array<ArrayBuffer>;

export class TooLarge extends Error {}

/** Stops reading as soon as there are more than `limit` bytes. */
async function transform(bytes: Bytes, how: GenericTransformStream, limit: number): Promise<Bytes> {
    const reader = new Blob([bytes]).stream().pipeThrough<Bytes>(how).getReader();
    const chunks: Bytes[] = [];
    let size = 0;
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
        size += next.value.length;
        if (size > limit) {
            await reader.cancel();
            throw new TooLarge();
        }
        chunks.push(next.value);
    }
    return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

/** In zlib's format, whose checksum shows damage, and then in the base64 of URLs. */
export async function pack(bytes: Bytes): Promise<string> {
    const packed = await transform(bytes, new CompressionStream("deflate"), Infinity);
    const base64 = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(""));
    return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function unpack(text: string, limit: number): Promise<Bytes> {
    const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
    const packed = new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i));
    return await transform(packed, new DecompressionStream("deflate"), limit);
}
