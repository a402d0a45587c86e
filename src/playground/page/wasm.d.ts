// The module that emscripten makes; see ../wasm.mk.
declare module "wasm" {
    export interface Program {
        _playground_answer(request: number): number;
        _free(memory: number): void;
        stringToNewUTF8(text: string): number;
        UTF8ToString(memory: number): string;
    }

    export default function start(hooks: {
        instantiateWasm(
            imports: WebAssembly.Imports,
            receive: (instance: WebAssembly.Instance) => void,
        ): object;
    }): Promise<Program>;
}
