import type { QueryTools } from './query.ts';

/** One section of a person's export. */
export interface Dossier {
  readonly kind: 'dossier';
  readonly name: string;
  /** The tools' caller is the person, never staff, whoever asked for the export. */
  items(tools: QueryTools): AsyncIterable<unknown>;
}

export function dossier(name: string, items: Dossier['items']): Dossier {
  return { kind: 'dossier', name, items };
}
