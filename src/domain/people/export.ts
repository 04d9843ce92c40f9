import { z } from 'zod';
import {
  isFilled,
  isOwner,
  person,
  query,
  refuse,
  sub,
  UnavailableError,
} from '../../kernel/index.ts';

export const exportPerson = query('exportPerson', {
  route: 'GET people/{sub}/export',
  summary: 'Export all that a person owns or has been given sight of',
  access: 'signedIn',
  input: z.object({ sub }),
  output: z
    .looseObject({ sub: z.string(), exportedAt: z.iso.datetime() })
    .describe('Each other field is a list, such as `bookings`, as its own route shows it'),
  live: false,
  async show({ sub }, tools) {
    if (!isOwner({ owner: sub }, tools.caller)) return refuse('not_found');
    for (const view of tools.system.catalog.projections.values()) {
      if (!(await isFilled(tools, view))) {
        throw new UnavailableError(`"${view.name}" is still filling.`);
      }
    }
    const asPerson = { ...tools, caller: person(sub, false) };
    const sections: Record<string, unknown[]> = {};
    for (const section of tools.system.catalog.dossiers.values()) {
      const items: unknown[] = (sections[section.name] = []);
      for await (const item of section.items(asPerson)) items.push(item);
    }
    return { sub, exportedAt: new Date(tools.now).toISOString(), ...sections };
  },
});
