import type { MessageProperties, Subscription } from '../../kernel/ports/bus.ts';

interface Node<Target> {
  readonly targets: Target[];
  /** By a property's name, and then by its value. */
  readonly branches: Map<string, Map<unknown, Node<Target>>>;
}

const newNode = <Target>(): Node<Target> => ({ targets: [], branches: new Map() });

/** Finds the subscriptions that a message passes without trying every rule. */
export class RuleIndex<Target> {
  readonly #root = newNode<Target>();

  add(rules: Subscription['rules'], target: Target): void {
    for (const rule of Object.values(rules)) {
      let node = this.#root;
      for (const [name, value] of Object.entries(rule)) {
        const byValue = node.branches.get(name) ?? new Map<unknown, Node<Target>>();
        node.branches.set(name, byValue);
        node = byValue.get(value) ?? newNode();
        byValue.set(value, node);
      }
      node.targets.push(target);
    }
  }

  passedBy(properties: MessageProperties, node = this.#root, found: Target[] = []): Target[] {
    for (const target of node.targets) if (!found.includes(target)) found.push(target);
    for (const [name, byValue] of node.branches) {
      const next = byValue.get(properties[name]);
      if (next) this.passedBy(properties, next, found);
    }
    return found;
  }
}
