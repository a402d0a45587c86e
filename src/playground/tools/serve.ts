// Serves the page until it is interrupted: serve PAGE PORT.
import { serve } from "./server.ts";

const [page = "", port = ""] = process.argv.slice(2);
try {
    const { url } = await serve(page, Number(port));
    console.log(
        `The playground is at ${url} until you press Ctrl+C.\nIt also opens as a file: ${page}`,
    );
} catch (failure) {
    console.error(`The playground cannot be served on port ${port}: ${(failure as Error).message}`);
    console.error("Name another port, or 0 for any: ./bootstrap playground PORT");
    process.exitCode = 2;
}
