import { randomUUID } from 'node:crypto';
import type { z } from 'zod';
import type { Kernel } from '../kernel/kernel.ts';
import type { Route } from '../kernel/slices/access.ts';
import type { Command } from '../kernel/slices/command.ts';
import { id } from '../kernel/slices/ids.ts';
import { Personal } from '../kernel/slices/personal.ts';
import { keyedDigest } from '../kernel/support/digest.ts';
import { readJson } from './body.ts';
import { expectedVersionOf, idempotencyKeyOf, reasonOf, waitMsOf } from './command-headers.ts';
import { tokenFor } from './consistency-token.ts';
import { json, splitRoute, type Call, type Response } from './exchange.ts';
import { invalid, problem, refusalProblem, validated } from './problems.ts';

export type RoutedCommand = Command & Route;

/** A route that names no stream makes one, and its body may bring the id. */
export function isCreate(command: RoutedCommand): boolean {
  return !command.route.includes('{id}') && !('target' in command);
}

export function bodySchemaOf(command: RoutedCommand): z.ZodObject {
  return isCreate(command) ? command.input.safeExtend({ id: id.optional() }) : command.input;
}

export function successStatusOf(command: RoutedCommand): number {
  if (command.continues) return 202;
  return isCreate(command) ? 201 : 200;
}

export function commandRoute(
  command: RoutedCommand,
  kernel: Kernel,
  hashKey: string,
): (call: Call) => Promise<Response> {
  const { route, staffOnly, settles, shedsBehind } = command;
  const creates = isCreate(command);
  const schema = bodySchemaOf(command);
  const status = successStatusOf(command);
  const pressure = shedsBehind && kernel.pressureOn(shedsBehind);

  return async ({ request, parameters, caller, trace }) => {
    const clientKey = idempotencyKeyOf(request);
    const expectedVersion = expectedVersionOf(request);
    const { id: pathId, ...inPath } = parameters;
    const body = validated(schema, withParameters(await readJson(request), inPath));
    const reserved = caller.isStaff ? undefined : staffOnly?.find((field) => field in body);
    if (reserved) return problem('forbidden', `Only staff may set "${reserved}".`);
    const isShed = pressure && !(await pressure.admits());
    // Only now has the request arrived: a body held back must not keep an earlier fee.
    const now = Date.now();

    const { id: chosenId, ...fields } = body;
    const input = creates ? fields : body;
    const id =
      pathId ??
      command.target?.(input, caller) ??
      (chosenId as string | undefined) ??
      (clientKey === undefined
        ? randomUUID()
        : keyedDigest(hashKey, caller.sub, route, clientKey, ...Object.values(inPath)));
    const key =
      clientKey === undefined
        ? undefined
        : {
            commandId: keyedDigest(hashKey, caller.sub, clientKey),
            fingerprint: keyedDigest(hashKey, route, JSON.stringify(input, withPersonalValues)),
          };
    const outcome = await kernel.execute({
      command,
      id,
      input,
      caller,
      trace,
      now,
      key,
      expectedVersion,
      reason: reasonOf(request) ?? (typeof body.reason === 'string' ? body.reason : undefined),
      isShed,
    });
    if (outcome.refusal) return refusalProblem(outcome.refusal).response;

    const { category } = command.aggregate;
    const { version } = outcome;
    const headers: Response['headers'] = {
      'consistency-token': tokenFor({ category, id, version }),
    };
    if (creates) {
      const path = splitRoute(route).path.replace(/\{(\w+)\}/g, (_, name: string) =>
        encodeURIComponent(inPath[name] ?? ''),
      );
      headers.location = `${path}/${id}`;
    }
    if (outcome.replayed) headers['idempotent-replayed'] = 'true';
    const waitMs = settles && waitMsOf(request);
    if (!settles || waitMs === undefined) {
      return json(status, { id, version, ...outcome.answer }, headers);
    }
    const hasSettled = await kernel.settles(command, id, now + waitMs);
    const shown = await settles.show.show({ id }, { caller, now, ...kernel.reader });
    headers['consistency-token'] = tokenFor({
      category,
      id,
      version: (shown as { version?: number }).version ?? version,
    });
    return json(hasSettled ? 200 : status, shown, headers);
  };
}

function withParameters(body: unknown, parameters: Call['parameters']): unknown {
  const names = Object.keys(parameters);
  if (names.length === 0 || typeof body !== 'object' || body === null || Array.isArray(body)) {
    return body;
  }
  const repeated = names.find((name) => name in body);
  if (repeated) throw invalid([{ pointer: `/${repeated}`, detail: 'Unknown field' }]);
  return { ...body, ...parameters };
}

function withPersonalValues(_: string, value: unknown): unknown {
  return value instanceof Personal ? Personal.valueOf(value) : value;
}
