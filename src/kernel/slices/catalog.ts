import type { Aggregate } from './aggregate.ts';
import type { Command } from './command.ts';
import type { Dossier } from './dossier.ts';
import type { Processor } from './processor.ts';
import type { Projection } from './projection.ts';
import type { Query } from './query.ts';
import type { Retention } from './retention.ts';
import type { Upload } from './upload.ts';

type Declaration = Aggregate | Command | Query | Upload | Projection | Processor | Dossier;
export type Consumer = Projection | Processor;

export interface Context {
  readonly name: string;
  readonly declarations: readonly Declaration[];
}

export interface Catalog {
  readonly contexts: readonly Context[];
  readonly aggregates: ReadonlyMap<string, Aggregate>;
  readonly commands: ReadonlyMap<string, Command>;
  readonly consumers: ReadonlyMap<string, Consumer>;
  readonly projections: ReadonlyMap<string, Projection>;
  readonly dossiers: ReadonlyMap<string, Dossier>;
}

/** With the longest stream id, it must fit a SessionId, or its events would block the feed. */
const longestCategory = 37;

const kinds = new Set<unknown>([
  'aggregate',
  'command',
  'query',
  'upload',
  'projection',
  'processor',
  'dossier',
]);

function isDeclaration(value: unknown): value is Declaration {
  return typeof value === 'object' && value !== null && 'kind' in value && kinds.has(value.kind);
}

/** Takes every declaration that the slices' modules export, alone or in a list. */
export function context(name: string, slices: readonly object[]): Context {
  const exported = slices.flatMap((slice): unknown[] => Object.values(slice)).flat();
  return { name, declarations: exported.filter(isDeclaration) };
}

export function catalogOf(contexts: readonly Context[]): Catalog {
  const aggregates = new Map<string, Aggregate>();
  const commands = new Map<string, Command>();
  const consumers = new Map<string, Consumer>();
  const projections = new Map<string, Projection>();
  const dossiers = new Map<string, Dossier>();
  for (const declared of contexts.flatMap(({ declarations }) => declarations)) {
    const { kind } = declared;
    if (kind === 'aggregate') add(aggregates, declared.category, declared, longestCategory);
    if (kind === 'command') add(commands, declared.name, declared);
    if (kind === 'dossier') add(dossiers, declared.name, declared);
    if (kind === 'processor' || kind === 'projection') add(consumers, declared.name, declared);
    if (kind === 'projection') projections.set(declared.name, declared);
  }
  for (const consumer of consumers.values()) {
    if ('closingEvent' in consumer) checkClosing(consumer as Retention, projections);
  }
  return { contexts, aggregates, commands, consumers, projections, dossiers };
}

function checkClosing({ source, closingEvent }: Retention, views: Catalog['projections']): void {
  for (const view of views.values()) {
    if (view.source.category === source.category && !view.cases.has(closingEvent)) {
      throw new Error(
        `"${view.name}" needs a case for ${closingEvent}, or a rebuild would miss closed streams.`,
      );
    }
  }
}

function add<Value>(known: Map<string, Value>, name: string, value: Value, longest = 50): void {
  if (known.has(name)) throw new Error(`Two slices declare "${name}".`);
  if (!/^[a-z][A-Za-z0-9.-]*$/.test(name) || name.length > longest) {
    throw new Error(
      `"${name}" must be 1 to ${longest} letters, digits or "-", starting in lower case.`,
    );
  }
  known.set(name, value);
}
