/** A name for something outside the domain that a processor calls, such as the card gateway. */
export interface Port<Service> {
  readonly name: string;
  /** Pairs the port with an implementation, for the kernel to hand to processors. */
  providedBy(service: Service): Provision;
}

export interface Provision {
  readonly name: string;
  readonly service: unknown;
}

export function port<Service>(name: string): Port<Service> {
  return { name, providedBy: (service) => ({ name, service }) };
}

/** The implementations of some ports, under the names that their user gave them. */
export function servicesFor(
  uses: Readonly<Record<string, Port<unknown>>>,
  provisions: readonly Provision[],
): Record<string, unknown> {
  const services: Record<string, unknown> = {};
  for (const [alias, used] of Object.entries(uses)) services[alias] = serviceAt(used, provisions);
  return services;
}

export function serviceAt<Service>(
  { name }: Port<Service>,
  provisions: readonly Provision[],
): Service {
  const provision = provisions.find((provided) => provided.name === name);
  if (!provision) throw new Error(`Nothing provides the port "${name}".`);
  return provision.service as Service;
}
