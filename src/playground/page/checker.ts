// Asks the C code in a worker. One that hangs or crashes is ended, and the next request starts
// another.
import { unpack } from "./packing.ts";
import type { Methods, Reply } from "./protocol.ts";

const MOST_SECONDS = 20;

const compiled = unpack(PACKED_MODULE, Infinity).then((bytes) => WebAssembly.compile(bytes));
const script = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));

export class Checker {
    #worker: Worker | undefined;
    #timer = 0;
    /** Who waits for a reply. The worker answers in this order. */
    #waiting: ((reply: Reply) => void)[] = [];
    #last: Promise<unknown> = Promise.resolve();

    async ask<Name extends keyof Methods>(
        method: Name,
        params: Methods[Name]["params"],
    ): Promise<Methods[Name]["result"]> {
        const module = await compiled;
        this.#worker ??= this.#start(module);
        this.#worker.postMessage(JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }));
        const coming = new Promise<Reply>((resolve) => this.#waiting.push(resolve));
        this.#last = coming;
        if (this.#waiting.length === 1) this.#watch();
        const reply = await coming;
        if ("error" in reply) throw new Error(reply.error.message);
        return reply.result as Methods[Name]["result"];
    }

    /** Waits for the requests so far, but gives them up after that time. */
    async finishWithin(milliseconds: number): Promise<void> {
        const timer = setTimeout(() => this.#stop("it was overtaken by an edit"), milliseconds);
        await this.#last;
        clearTimeout(timer);
    }

    #start(module: WebAssembly.Module): Worker {
        const worker = new Worker(script);
        worker.postMessage(module);
        worker.onmessage = ({ data }: MessageEvent<Reply>): void => {
            this.#waiting.shift()?.(data);
            this.#watch();
        };
        worker.onerror = (event): void => {
            event.preventDefault();
            this.#stop(
                /call stack|recursion/.test(event.message)
                    ? "the text is nested too deeply for the browser's stack"
                    : `the checker crashed (${event.message || "it could not start"})`,
            );
        };
        return worker;
    }

    #watch(): void {
        clearTimeout(this.#timer);
        if (!this.#waiting.length) return;
        const cause = `the checker was stopped after ${MOST_SECONDS} seconds`;
        this.#timer = window.setTimeout(() => this.#stop(cause), MOST_SECONDS * 1000);
    }

    #stop(message: string): void {
        if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
        this.#worker?.terminate();
        this.#worker = undefined;
        for (const resolve of this.#waiting.splice(0)) resolve({ error: { message } });
        this.#watch();
    }
}
