// Serves one page, to this machine alone.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";

/** Port 0 takes any that is free. */
export async function serve(path: string, port: number): Promise<{ server: Server; url: string }> {
    const page = readFileSync(path);
    const server = createServer((request, response) => {
        if (request.url?.split("?")[0] === "/")
            response.writeHead(200, { "Content-Type": "text/html; charset=utf-8" }).end(page);
        else response.writeHead(404).end();
    });
    await once(server.listen(port, "127.0.0.1"), "listening");
    return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` };
}
