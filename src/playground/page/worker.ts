// Runs the C code off the page's thread. The first message is the compiled module, and each later
// one a request, which gets one reply.
import start, { type Program } from "wasm";

let program: Promise<Program> | undefined;

function instantiate(module: WebAssembly.Module): Promise<Program> {
    return start({
        instantiateWasm(imports, receive): object {
            WebAssembly.instantiate(module, imports).then(receive, reportError);
            return {};
        },
    });
}

function answer(ready: Program, request: string): void {
    const input = ready.stringToNewUTF8(request);
    const output = input && ready._playground_answer(input);
    if (!output) throw new Error("out of memory");
    postMessage(JSON.parse(ready.UTF8ToString(output)));
    ready._free(output);
    ready._free(input);
}

onmessage = ({ data }: MessageEvent<WebAssembly.Module | string>): void => {
    if (typeof data !== "string") program = instantiate(data);
    else program?.then((ready) => answer(ready, data)).catch(reportError);
};
