// Starts `houserules lsp`, which does all the work.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @param {vscode.ExtensionContext} context */
exports.activate = async function (context) {
  const command = vscode.workspace.getConfiguration("houserules").get("path", "houserules");
  const client = new LanguageClient(
    "houserules",
    "Houserules",
    { command, args: ["lsp"] },
    { documentSelector: [{ language: "houserules" }] },
  );
  context.subscriptions.push(client);
  await client.start();
};
