import { isEitherWay, markShownBy, type Mark } from './amounts.ts';
import { isEitherOrder, orderShownBy, type DateOrder } from './days.ts';
import type { Cells } from './table.ts';
import { Unreadable } from './unreadable.ts';

/** What the sender says of a file that could be read in two ways. */
export interface Stated {
  readonly mark?: Mark;
  readonly dateOrder?: DateOrder;
}

/** One thing that a file may write in either of two ways. */
class Convention<Way> {
  readonly #stated: Way | undefined;
  readonly #conflict: string;
  readonly #shown = new Set<Way>();
  #isNeeded = false;

  constructor(stated: Way | undefined, conflict: string) {
    this.#stated = stated;
    this.#conflict = conflict;
  }

  get way(): Way | undefined {
    return this.#stated ?? (this.#shown.size === 1 ? [...this.#shown][0] : undefined);
  }

  get isInDoubt(): boolean {
    return this.#isNeeded && this.way === undefined;
  }

  observe(shown: Way | undefined, isNeeded: boolean): void {
    if (shown !== undefined) this.#shown.add(shown);
    this.#isNeeded ||= isNeeded;
    if (this.isInDoubt && this.#shown.size > 1) throw new Unreadable(this.#conflict);
  }
}

/** Learns from the values that are clear how to read those that are not. */
export class Conventions {
  readonly mark: Convention<Mark>;
  readonly dateOrder: Convention<DateOrder>;

  constructor({ mark, dateOrder }: Stated) {
    const amounts =
      'the file mixes decimal points and commas, so amounts such as 1.234 are ambiguous';
    const dates = 'the file mixes day-first and month-first dates, so others are ambiguous';
    this.mark = new Convention(mark, amounts);
    this.dateOrder = new Convention(dateOrder, dates);
  }

  get areInDoubt(): boolean {
    return this.mark.isInDoubt || this.dateOrder.isInDoubt;
  }

  observe([, , , , amount, , date]: Cells): void {
    this.mark.observe(markShownBy(amount), isEitherWay(amount));
    this.dateOrder.observe(orderShownBy(date), isEitherOrder(date));
  }
}
