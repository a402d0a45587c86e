// Starts `ptx-tidy lsp`, and starts it again when its settings change.
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { LanguageClient, ServerOptions } from "vscode-languageclient/node";

const NAME = "ptx-tidy";

// A header with inline PTX is often a plain .h or .hpp. Other C++ gets no answers from the server.
const LANGUAGES = ["ptx", "cuda-cpp", "cuda", "cpp", "python", "rust", "llvm", "mlir", "julia", "mojo"];

let client: LanguageClient | undefined;
// Restarts take turns, so that quick changes of a setting never leave two servers running.
let turn: Promise<void> = Promise.resolve();

async function stop(): Promise<void> {
  const running = client;
  client = undefined;
  if (running?.isRunning()) {
    await running.dispose();
  }
}

async function offerSettings(command: string, cause: unknown): Promise<void> {
  const choice = await vscode.window.showErrorMessage(
    `Cannot start "${command} lsp" (${String(cause)}). Install ptx-tidy, or set ptx-tidy.path.`,
    "Open Settings",
  );
  if (choice) {
    await vscode.commands.executeCommand("workbench.action.openSettings", `${NAME}.path`);
  }
}

// A package for one platform has the program beside this file.
function defaultCommand(): string {
  const carried = join(__dirname, process.platform === "win32" ? `${NAME}.exe` : NAME);
  return existsSync(carried) ? carried : NAME;
}

async function start(): Promise<void> {
  const settings = vscode.workspace.getConfiguration(NAME);
  const command = settings.get<string>("path") || defaultCommand();
  const server: ServerOptions = { command, args: ["lsp", ...settings.get<string[]>("arguments", [])] };
  const documentSelector = LANGUAGES.flatMap((language) => [
    { scheme: "file", language },
    { scheme: "untitled", language },
  ]);
  client = new LanguageClient(NAME, NAME, server, { documentSelector });
  try {
    await client.start();
  } catch (cause) {
    void offerSettings(command, cause);
  }
}

function restart(): Promise<void> {
  turn = turn.then(stop).then(start, start);
  return turn;
}

export function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push(
    vscode.commands.registerCommand(`${NAME}.restart`, restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(NAME)) {
        void restart();
      }
    }),
  );
  return restart();
}

export function deactivate(): Promise<void> {
  return turn.then(stop);
}
