import { Liquid, type Template } from 'liquidjs';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';

export const wording = z.strictObject({
  subject: z.string().trim().min(1).max(500).describe('Of the mail, and the title of the push'),
  text: z.string().trim().min(1).max(10_000),
  html: z.string().trim().min(1).max(40_000),
  short: z.string().trim().min(1).max(1000).describe('The SMS, and the body of the push'),
});
export type Wording = z.output<typeof wording>;
export type Part = keyof Wording;

/** Together, these two fit the 4 KB of a push message, whatever their characters. */
const longestLine = { subject: 200, short: 400 };
const longestBody = 200_000;
const mostRenderMs = 500;

/** The first four read files, and the others write without escaping. */
const unsafeTags = ['include', 'render', 'layout', 'block', 'echo', 'cycle'];

function engine(outputEscape?: 'escape'): {
  liquid: Liquid;
  parsed: LRUCache<string, Template[]>;
} {
  const liquid = new Liquid({
    outputEscape,
    templates: {},
    strictFilters: true,
    strictVariables: true,
    lenientIf: true,
    ownPropertyOnly: true,
    timezoneOffset: 0,
    memoryLimit: 1e6,
  });
  for (const tag of unsafeTags) Reflect.deleteProperty(liquid.tags, tag);
  liquid.unregisterFilter('raw');
  return { liquid, parsed: new LRUCache({ max: 100, memoMethod: (text) => liquid.parse(text) }) };
}

const forHtml = engine('escape');
const forText = engine();

/** Throws if the template is broken, or runs or writes too much. A built-in one has no time limit. */
export function render(part: Part, source: string, values: object, isBuiltIn = false): string {
  const { liquid, parsed } = part === 'html' ? forHtml : forText;
  const renderLimit = isBuiltIn ? Infinity : mostRenderMs;
  const output = liquid.renderSync(parsed.memo(source), values, { renderLimit }) as string;
  if (output.length > longestBody) throw new Error(`It gives over ${longestBody} characters.`);
  if (part === 'text' || part === 'html') return output;
  const line = output.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return line.length > longestLine[part] ? `${line.slice(0, longestLine[part] - 1)}…` : line;
}
