// What ../tools/bundle.ts puts into the page's script.

declare const WORKER_SCRIPT: string;
/** The WebAssembly module, as packing.ts packs it. */
declare const PACKED_MODULE: string;
/** The files of ../examples, by name. */
declare const EXAMPLE_TEXTS: Record<string, string>;
