import { isVisible, type Access, type Person } from '../../kernel/slices/access.ts';
import type { Acl } from '../../kernel/slices/events.ts';
import type { Query } from '../../kernel/slices/query.ts';
import { Refusal } from '../../kernel/slices/refusal.ts';
import type { Reader } from '../../kernel/slices/tools.ts';
import { frameOf, type Frame } from './event-stream.ts';

/** What is watched, and for whom: one person, or everyone with a role. */
export interface Subject {
  readonly query: Query;
  readonly input: Record<string, unknown>;
  readonly audience: Person | Pick<Person, 'isStaff'>;
}

/** What a reader must pass to be given a result. */
interface Gate {
  readonly acl: Acl | null;
  readonly access: Access;
}

export interface Evaluation {
  readonly result: Frame | Refusal;
  readonly gates: readonly Gate[];
}

export function passes(caller: Person, gates: readonly Gate[]): boolean {
  return gates.every(({ acl, access }) => isVisible(acl, caller, access));
}

/**
 * For a role, the query is run with nobody's identity, so its result cannot be anyone's own. If it
 * asks who is calling, there is no result, and it has to be run for each person.
 */
export async function evaluate(
  { query, input, audience }: Subject,
  reader: Reader,
  anyReader: (test: (caller: Person) => boolean) => boolean,
): Promise<Evaluation | 'personal'> {
  const gates: Gate[] = [];
  const admits = (acl: Acl | null, access: Access): boolean => {
    gates.push({ acl, access });
    return anyReader((caller) => passes(caller, gates));
  };
  const asked = new Set<keyof Person>();
  const caller = 'sub' in audience ? audience : nobody(audience.isStaff, asked);
  try {
    const shown = await query.show(input, { ...reader, caller, now: Date.now() }, admits);
    if (asked.size === 0) {
      return { result: shown instanceof Refusal ? shown : frameOf(shown), gates };
    }
  } catch (error) {
    if (asked.size === 0) throw error;
  }
  return 'personal';
}

function nobody(isStaff: boolean, asked: Set<keyof Person>): Person {
  const withhold = (field: keyof Person): never => {
    asked.add(field);
    throw new Error(`A shared evaluation has no "${field}".`);
  };
  return {
    isStaff,
    get sub() {
      return withhold('sub');
    },
    get actor() {
      return withhold('actor');
    },
  };
}
