import { setTimeout as sleep } from 'node:timers/promises';
import { request } from 'undici';
import { localIssuer } from '../../src/local/local-issuer.ts';
import { secretsIn } from '../../src/local/secrets.ts';

export interface Call {
  readonly route: string;
  readonly sub?: string;
  readonly body?: object;
  readonly headers?: Record<string, string>;
}

export interface Answer<Body = Record<string, unknown>> {
  readonly status: number;
  readonly body: Body;
  readonly isReplay: boolean;
}

const patienceMs = 120_000;
const retryMs = 50;

/** A client that repeats a request until some process answers it. With no `sub`, it is staff. */
export class Caller {
  /** Requests wait for it while the app is down. */
  url: string | Promise<string> = '';
  /** Attempts that got no answer, and those that got 429 or 503. */
  readonly repeats = { unanswered: 0, shed: 0 };
  readonly #issuer;
  readonly #tokens = new Map<string | undefined, Promise<string>>();

  constructor(folder: string) {
    this.#issuer = localIssuer(secretsIn(folder));
  }

  async authorization(sub?: string): Promise<string> {
    const token =
      this.#tokens.get(sub) ?? this.#issuer.sign(sub ?? 'operator-1', sub ? [] : ['operator']);
    this.#tokens.set(sub, token);
    return `Bearer ${await token}`;
  }

  async send<Body = Answer['body']>(call: Call): Promise<Answer<Body>> {
    for (const deadline = Date.now() + patienceMs; Date.now() < deadline; await sleep(retryMs)) {
      const answer = await this.#attempt<Body>(call).catch(() => undefined);
      if (!answer) this.repeats.unanswered++;
      else if (answer.status === 429 || answer.status === 503) this.repeats.shed++;
      else if (answer.status < 300) return answer;
      else throw new Error(`${call.route} got ${answer.status}: ${JSON.stringify(answer.body)}`);
    }
    throw new Error(`${call.route} was never answered`);
  }

  async read<Body>(path: string): Promise<Body> {
    return (await this.send<Body>({ route: `GET ${path}` })).body;
  }

  async #attempt<Body>({ route, sub, body, headers }: Call): Promise<Answer<Body>> {
    const [method = '', path = ''] = route.split(' ');
    const response = await request(`${await this.url}/api/v1${path}`, {
      method,
      body: body && JSON.stringify(body),
      headers: {
        authorization: await this.authorization(sub),
        ...(body && { 'content-type': 'application/json' }),
        ...headers,
      },
    });
    return {
      status: response.statusCode,
      body: (await response.body.json()) as Body,
      isReplay: response.headers['idempotent-replayed'] === 'true',
    };
  }
}
