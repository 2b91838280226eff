import { printable } from "@qualm/core";

/** A part of a report. Every string in it is plain text, and only the two functions below turn one into markup. */
export type Block =
  { heading: string; level: number } | { text: string } | { code: string } | { columns: string[]; rows: string[][] };

const entities: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

const style = `:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 80rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2.5rem }
table { border-collapse: collapse; width: 100%; font-size: 0.9rem }
th, td { text-align: left; vertical-align: top; padding: 0.35rem 0.6rem; border-bottom: 1px solid #8884 }
td { overflow-wrap: break-word; max-width: 36rem }
td:first-child { white-space: nowrap }
pre { background: #8882; padding: 0.8rem; border-radius: 6px; white-space: pre-wrap; overflow-wrap: anywhere }`;

/** One file that loads nothing and runs nothing. */
export function toHtml(blocks: readonly Block[]): string {
  const tag = (name: string, text: string): string =>
    `<${name}>${printable(text).replace(/[&<>"]/g, (character) => `${entities[character]}`)}</${name}>`;
  const row = (cell: string, texts: string[]): string => `<tr>${texts.map((text) => tag(cell, text)).join("")}</tr>`;
  const parts = blocks.map((block) => {
    if ("heading" in block) return tag(`h${block.level}`, block.heading);
    if ("text" in block) return tag("p", block.text);
    if ("code" in block) return tag("pre", block.code);
    return ["<table>", row("th", block.columns), ...block.rows.map((texts) => row("td", texts)), "</table>"].join("\n");
  });
  return [
    '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
    '<meta name="viewport" content="width=device-width">',
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`,
    tag("title", blocks.find((block) => "heading" in block)?.heading ?? ""),
    `<style>\n${style}\n</style>`,
    ...parts,
    "</html>\n",
  ].join("\n");
}

export function toMarkdown(blocks: readonly Block[]): string {
  const inline = (text: string): string =>
    printable(text)
      .replaceAll("\n", "↵")
      .replace(/[&<>]/g, (character) => `${entities[character]}`)
      .replace(/[\\`*_[\]|~$#]|:(?=\/\/)|(?<=www)\./g, "\\$&");
  const row = (texts: string[]): string => `| ${texts.map(inline).join(" | ")} |`;
  const parts = blocks.map((block) => {
    if ("heading" in block) return `${"#".repeat(block.level)} ${inline(block.heading)}`;
    if ("text" in block) return inline(block.text);
    // Unlike a fence, an indent can't be closed by anything in the text.
    if ("code" in block) return printable(block.code).replace(/^/gm, "    ");
    return [block.columns, block.columns.map(() => "---"), ...block.rows].map(row).join("\n");
  });
  return `${parts.join("\n\n")}\n`;
}
