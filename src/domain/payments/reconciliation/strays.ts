import type { Actor } from '../../../kernel/index.ts';
import type { Break } from './compare.ts';
import { Packed, partId, readPart, storeParts } from './parts.ts';
import { breathe } from './pause.ts';
import type { Result } from './reconciliation.ts';

type OurSide = Pick<Break, 'reference' | 'paymentId' | 'ours'>;

const keyOf = ({ type, transactionId }: Break): string => `${type} ${transactionId.toLowerCase()}`;

async function* partsOf(ids: readonly string[], tools: Actor): AsyncGenerator<Break[]> {
  for (const id of ids) {
    yield await readPart<Break>(id, tools);
    await breathe();
  }
}

/** For each transaction that the file has under another reference: that row's line, and our side. */
async function straysIn(
  breakParts: readonly string[],
  tools: Actor,
): Promise<Map<string, OurSide & Pick<Break, 'line'>>> {
  const missed = new Map<string, OurSide>();
  for await (const breaks of partsOf(breakParts, tools)) {
    for (const found of breaks) {
      const { kind, reference, paymentId, ours } = found;
      if (kind === 'onlyOurs') missed.set(keyOf(found), { reference, paymentId, ours });
    }
  }
  const strays = new Map<string, OurSide & Pick<Break, 'line'>>();
  for await (const breaks of partsOf(missed.size > 0 ? breakParts : [], tools)) {
    for (const found of breaks) {
      const ours = found.kind === 'onlyTheirs' && missed.get(keyOf(found));
      // Under our own reference, the row has been compared already, and its date is wrong.
      if (!ours || ours.reference.toLowerCase() === found.reference.toLowerCase()) continue;
      missed.delete(keyOf(found));
      strays.set(keyOf(found), { ...ours, line: found.line });
    }
  }
  return strays;
}

/**
 * A row whose reference is empty or wrong is compared apart from its payment, which leaves a break
 * on each side. Pairing those by transaction id afterwards spares a look-up for every unknown row.
 */
export async function pairStrays(result: Result, tools: Actor): Promise<Result> {
  const strays = await straysIn(result.breakParts, tools);
  if (strays.size === 0) return result;

  const paired: Result = { matched: result.matched, breakCount: 0, breakParts: [] };
  for await (const breaks of partsOf(result.breakParts, tools)) {
    const left = new Packed<Break>();
    const keep = (found: Break): void => {
      left.add(found);
      paired.breakCount++;
    };
    for (const found of breaks) {
      const stray = strays.get(keyOf(found));
      if (found.kind === 'onlyOurs' && found.reference === stray?.reference) continue;
      if (!stray || stray.line !== found.line) {
        keep(found);
        continue;
      }
      const { paymentId, ours } = stray;
      const kind = ours?.currency === found.theirs?.currency ? 'amount' : 'currency';
      if (kind === 'amount' && ours?.amount === found.theirs?.amount) paired.matched++;
      else keep({ ...found, kind, paymentId, ours });
    }
    await storeParts(left.parts, tools);
    paired.breakParts.push(...left.parts.map(partId));
  }
  return paired;
}
