import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const MARKUP = [
    "innerHTML",
    "outerHTML",
    "insertAdjacentHTML",
    "createContextualFragment",
    "srcdoc",
];

export default defineConfig(
    { ignores: ["out"] },
    {
        files: ["**/*.ts"],
        extends: [js.configs.recommended, typescript.configs.recommendedTypeChecked],
        languageOptions: { parserOptions: { projectService: true } },
        rules: {
            "@typescript-eslint/explicit-function-return-type": [
                "error",
                { allowExpressions: true },
            ],
            "@typescript-eslint/no-floating-promises": [
                "error",
                {
                    allowForKnownSafeCalls: [
                        { from: "package", package: "node:test", name: "test" },
                    ],
                },
            ],
            "no-restricted-properties": [
                "error",
                ...MARKUP.map((property) => ({
                    property,
                    message: "The user's text must stay text.",
                })),
            ],
        },
    },
);
