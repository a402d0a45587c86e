// The closing lines of a check, which never pass over what was skipped.
import { counted } from "./dom.ts";
import type { Summary } from "./protocol.ts";
import { type Language, LANGUAGES } from "./snippet.ts";

export interface Status {
    kind: "error" | "warning" | "note" | "clean" | "empty";
    headline: string;
    detail: string;
}

function tally(verb: string, noun: string, all: number, skipped: number): string {
    return `${verb} ${counted(all - skipped, noun)}${skipped ? ` and skipped ${skipped}` : ""}.`;
}

function coverage(summary: Summary): string {
    const { statements, statementsSkipped, kernels, kernelsSkipped, missingHeaders, omitted } =
        summary;
    return [
        statements && tally("Checked", "asm statement", statements, statementsSkipped),
        kernels && tally("Ran", "kernel", kernels, kernelsSkipped),
        missingHeaders &&
            `Could not read ${counted(missingHeaders, "header")}: the page has only this text.`,
        omitted && `Left out ${counted(omitted, "more finding")}.`,
    ]
        .filter(Boolean)
        .join(" ");
}

export function conclude(summary: Summary, language: Language): Status {
    const { errors, warnings } = summary;
    const detail = coverage(summary);
    if (errors || warnings) {
        const counts = [
            errors && counted(errors, "error"),
            warnings && counted(warnings, "warning"),
        ];
        const headline = counts.filter(Boolean).join(" and ");
        return { kind: errors ? "error" : "warning", headline, detail };
    }
    if (language !== "ptx" && !summary.statements && !summary.kernels)
        return {
            kind: "note",
            headline: "No inline PTX found",
            detail: `The text was read as ${LANGUAGES[language]}. To check what a compiler makes of it, paste its PTX. ${detail}`,
        };
    return summary.statementsSkipped || summary.kernelsSkipped || summary.missingHeaders
        ? { kind: "note", headline: "No problems in what was checked", detail }
        : { kind: "clean", headline: "No problems", detail };
}
